import os
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from newsmerge.cli import load_commands

DOCS = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")


def iter_commands(command, name="newsmerge"):
    yield name, command
    for word, child in getattr(command, "commands", {}).items():
        yield from iter_commands(child, f"{name} {word}")


COMMANDS = dict(iter_commands(load_commands()))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_example_and_option_help(name, run_cli):
    assert name in run_cli(*name.split()[1:], "--help").stdout.partition("Example:")[2]
    options = [param for param in COMMANDS[name].params if isinstance(param, click.Option)]
    assert [option.name for option in options if not option.help] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_documented(name):
    assert name in DOCS


@pytest.mark.parametrize(
    "name", [name for name in COMMANDS if isinstance(COMMANDS[name], click.Group)]
)
def test_command_summaries_fit_80_columns(name):
    context = click.Context(COMMANDS[name], terminal_width=78)
    listing = COMMANDS[name].get_help(context).partition("Commands:")[2]
    assert [line for line in listing.splitlines() if line.endswith("...")] == []


def test_examples_use_only_options_that_exist():
    for line in "\n".join([DOCS, *(command.help for command in COMMANDS.values())]).splitlines():
        if line.strip().startswith("newsmerge "):
            words = shlex.split(line.replace("edit --", "edit edition --"), comments=True)
            matching_commands = [
                command for name, command in COMMANDS.items() if set(name.split()) <= set(words)
            ]
            known = {
                option
                for command in matching_commands
                for parameter in command.params
                for option in parameter.opts + parameter.secondary_opts
            }
            used = {word.partition("=")[0] for word in words if word.startswith("--")}
            assert used <= known | {"--help"}, line


def test_help_imports_no_library_but_click():
    program = (
        "import sys; before = set(sys.modules)\n"
        "from newsmerge.cli import load_commands; load_commands()\n"
        "added = {name.partition('.')[0] for name in sys.modules.keys() - before}\n"
        "assert added - sys.stdlib_module_names == {'click', 'newsmerge'}, added"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_digest_does_not_import_scipy(populated_desk):
    program = "import sys, newsmerge as n; assert n.Desk().digest(all=True).stories; "
    program += "assert 'scipy' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_completion(run_cli, spawn_cli):
    assert "_NEWSMERGE_COMPLETE=fish_complete" in run_cli("completion", "fish").stdout
    completion_environment = {"COMP_WORDS": "newsmerge digest --to", "COMP_CWORD": "2"}
    shell = spawn_cli(
        env=os.environ | completion_environment | {"_NEWSMERGE_COMPLETE": "bash_complete"}
    )
    assert shell.communicate()[0].split() == [b"plain,--topic", b"plain,--top", b"plain,--to"]
