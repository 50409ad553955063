"""The aliases under which a search word is found."""

from newsmerge.lang.base import Language
from newsmerge.lang.hi.transliteration import is_acronym, parse_letter_names, spell_out

MAX_ALIAS_TOKENS = 8

Phrase = tuple[str, ...]


def _add_acronym_spellings(names: set[Phrase]) -> set[Phrase]:
    """Add each acronym in the other script: NDRF and एनडीआरएफ."""
    spellings = set(names)
    for token in (name[0] for name in names if len(name) == 1):
        if is_acronym(token):
            spellings.add((spell_out(token),))
        elif (letters := parse_letter_names(token)) and len(letters) > 1 and is_acronym(letters):
            spellings.add((letters,))
    return spellings


class AliasIndex:
    """The built-in and the user's groups of names. Groups that share a name are one."""

    def __init__(self, language: Language) -> None:
        self._group_by_name: dict[Phrase, set[Phrase]] = {}
        for group in (*language.get_groups("aliases"), *language.aliases.extra):
            names = _add_acronym_spellings(
                {tuple(language.tokenize(name)) for name in group} - {()}
            )
            names = names.union(*(self._group_by_name.get(name, ()) for name in names))
            self._group_by_name.update(dict.fromkeys(names, names))

    def list_names(self, name: Phrase) -> set[Phrase]:
        """Return `name` and its aliases."""
        return self._group_by_name.get(name) or _add_acronym_spellings({name})
