"""Running a command on a pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import struct
import termios

_COLOR_SEQUENCE = re.compile(rb"\x1b\[\d+m")
_TIMEOUT_SECONDS = 60


class TerminalProcess:
    def __init__(self, spawn_cli, *arguments, columns=80, **variables):
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
        environment = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS")}
        environment |= {"TERM": "xterm", **variables}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.slave)
        self.process = spawn_cli(*arguments, **streams, env=environment)
        self.output, self._offset = b"", 0

    def expect(self, text):
        """Wait for `text`, and return the output since the last match, without colours."""
        while text.encode() not in (plain := _COLOR_SEQUENCE.sub(b"", self.output)[self._offset :]):
            assert select.select([self.master], [], [], _TIMEOUT_SECONDS)[0], self.output.decode()
            self.output += os.read(self.master, 65536)
        end = plain.index(text.encode()) + len(text.encode())
        self._offset += end
        return plain[:end].decode()

    def press(self, keys, expected):
        os.write(self.master, keys.encode())
        return self.expect(expected)
