"""The loader of the word lists in `lang/<code>/data`.

Every list has the same syntax:

    # A comment.
    [section]
    entry, an entry of several words, root~

Commas separate entries, and the entries of one line form a group: synonyms, or a value and its
spellings. A final `~` marks a verb root, which stands for every form of that verb. Lines before the
first heading belong to the section "".
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from newsmerge.errors import NewsmergeError

Group = tuple[str, ...]


@cache
def load_word_list(name: str, code: str = "hi") -> Mapping[str, tuple[Group, ...]]:
    """Return the groups in each section of `lang/<code>/data/<name>.txt`, as written."""
    path = Path(__file__).parent / code / "data" / f"{name}.txt"
    sections: dict[str, list[Group]] = {}
    section = ""
    for line in map(str.strip, path.read_text(encoding="utf-8").split("\n")):
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1]
            sections.setdefault(section, [])
        elif line and not line.startswith("#"):
            group = tuple(filter(None, map(str.strip, line.split(","))))
            sections.setdefault(section, []).append(group)
    return {section: tuple(groups) for section, groups in sections.items()}


def load_groups(name: str, section: str = "", code: str = "hi") -> tuple[Group, ...]:
    """Return the groups of one section of the list `name`."""
    sections = load_word_list(name, code)
    if section not in sections:
        raise NewsmergeError(
            f"Word list {name!r} has no section {section!r}; its sections are {list(sections)}."
        )
    return sections[section]


def load_entries(name: str, section: str = "", code: str = "hi") -> list[str]:
    """Return the entries of one section of the list `name`, in file order."""
    return [entry for group in load_groups(name, section, code) for entry in group]
