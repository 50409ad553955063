import os
import stat

import pytest

from newsmerge.atomic_files import write_atomically
from newsmerge.errors import OutputError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes, links and pipes")


def test_failed_write_keeps_existing_file(tmp_path):
    def iter_until_disk_full():
        yield b"half"
        raise OSError(28, "No space left on device")

    path = tmp_path / "today.html"
    path.write_bytes(b"old")
    with pytest.raises(OutputError, match=r"today\.html: No space left"):
        write_atomically(path, iter_until_disk_full())
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["missing/today.html", "."])
def test_unwritable_path_raises_output_error(tmp_path, name):
    with pytest.raises(OutputError, match="Cannot write"):
        write_atomically(tmp_path / name, b"new")


@posix_only
def test_replace_preserves_mode_and_symlink(tmp_path):
    path, link = tmp_path / "page", tmp_path / "latest"
    path.write_bytes(b"old")
    path.chmod(0o640)
    link.symlink_to(path)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o640)


@posix_only
def test_fifo_is_written_in_place(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(tmp_path / "pipe", b"new")
    assert os.read(reader, 10) == b"new"
    os.close(reader)
