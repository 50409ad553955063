"""Parse a typed query. Unbalanced quotes, parentheses and operators are tolerated.

query    = sequence ("OR" sequence)*
sequence = operand ("AND"? operand)*
operand  = ("-" | "NOT") operand | "(" query ")" | field ":" value | "phrase" | word | prefix*
"""

import re
from collections.abc import Callable

from newsmerge.errors import UsageError
from newsmerge.lang.base import Language
from newsmerge.lang.hi.alias_index import MAX_ALIAS_TOKENS, AliasIndex
from newsmerge.lang.hi.morphology import list_noun_forms
from newsmerge.model import SECTIONS
from newsmerge.nlp.gazetteer import get_district
from newsmerge.nlp.searchable_text import resolve_location
from newsmerge.search.query import And, Field, Filter, Node, Not, Or, Query, Term

MAX_NESTING_DEPTH = 50

_FIELDS = {field.value: field for field in Field} | {"source": Field.OUTLET}
_QUOTED = r'["“”][^"“”]+["“”]'
# A minus before a digit is a sign, and inside a word it is a hyphen.
_LEXEME = re.compile(
    rf"[()|]|-(?=[^\s\d])|(?i:{'|'.join(_FIELDS)}): *(?:{_QUOTED}|[^\s()|]+)|{_QUOTED}|[^\s()|]+"
)
_OR_OPERATORS = ("OR", "|")
_NOT_OPERATORS = ("NOT", "-")


def parse_query(text: str, language: Language, resolve_outlet: Callable[[str], str] = str) -> Query:
    """Parse `text`. `resolve_outlet` maps an `outlet:` value to the outlet's stored name.

    Raises:
        UsageError: A filter names an unknown state, district or section, or the nesting is
            deeper than `MAX_NESTING_DEPTH`.
    """
    parser = _Parser(_LEXEME.findall(text), language, resolve_outlet)
    return Query(parser.parse_alternatives(0) or And(()))


def _build_term(phrases: set[tuple[str, ...]]) -> Term:
    return Term(tuple(sorted(f" {' '.join(phrase)} " for phrase in phrases)))


def _combine_operands(operator: type[And | Or], operands: list[Node | None]) -> Node | None:
    distinct = tuple(dict.fromkeys(filter(None, operands)))
    return operator(distinct) if len(distinct) > 1 else next(iter(distinct), None)


class _Parser:
    def __init__(
        self, lexemes: list[str], language: Language, resolve_outlet: Callable[[str], str]
    ) -> None:
        self._stack = lexemes[::-1]
        self._language = language
        self._aliases = language.get_resource(AliasIndex)
        self._resolve_outlet = resolve_outlet

    def parse_alternatives(self, depth: int) -> Node | None:
        alternatives: list[Node | None] = []
        sequence: list[Node | None] = []
        while self._stack:
            if self._stack[-1] in _OR_OPERATORS:
                self._stack.pop()
                alternatives.append(_combine_operands(And, sequence))
                sequence = []
            elif self._stack[-1] in (")", "AND"):
                if self._stack.pop() == ")" and depth:
                    break
            else:
                sequence.append(self._parse_alias() or self._parse_operand(depth))
        return _combine_operands(Or, [*alternatives, _combine_operands(And, sequence)])

    def _parse_alias(self) -> Node | None:
        """Parse several unquoted words that together are a name with aliases."""
        for length in range(min(MAX_ALIAS_TOKENS, len(self._stack)), 1, -1):
            lexemes = self._stack[: -length - 1 : -1]
            tokens = tuple(self._language.tokenize(" ".join(lexemes)))
            is_plain = len(tokens) == length and not set("".join(lexemes)) & set('"“”*:')
            if is_plain and len(phrases := self._aliases.list_names(tokens)) > 1:
                del self._stack[-length:]
                words = And(tuple(map(self._build_word, tokens)))
                return Or((_build_term(phrases), words))
        return None

    def _parse_operand(self, depth: int) -> Node | None:
        if depth > MAX_NESTING_DEPTH:
            raise UsageError(f"The query nests more than {MAX_NESTING_DEPTH} levels deep.")
        if not self._stack or self._stack[-1] in (")", *_OR_OPERATORS):
            return None
        lexeme = self._stack.pop()
        if lexeme == "(":
            return self.parse_alternatives(depth + 1)
        if lexeme in _NOT_OPERATORS:
            operand = self._parse_operand(depth + 1)
            return Not(operand) if operand else None
        name, _, value = lexeme.partition(":")
        if value and name.lower() in _FIELDS:
            return self._build_filter(_FIELDS[name.lower()], value.strip(' "“”'))
        tokens = tuple(self._language.tokenize(lexeme))
        if not tokens:
            return None
        if re.fullmatch(_QUOTED, lexeme):
            return _build_term(self._aliases.list_names(tokens))
        words: list[Node | None] = [*map(self._build_word, tokens)]
        if lexeme.endswith("*"):
            words[-1] = Term((f" {tokens[-1]}",))
        return _combine_operands(And, words)

    def _build_word(self, token: str) -> Term:
        forms: set[tuple[str, ...]] = {(form,) for form in list_noun_forms(token)}
        return _build_term(forms | self._aliases.list_names((token,)))

    def _build_filter(self, field: Field, value: str) -> Filter:
        if field is Field.OUTLET:
            return Filter(field, self._resolve_outlet(value))
        if field is Field.SECTION:
            if value.lower() not in SECTIONS:
                raise UsageError(f"Unknown section {value!r}. Choose from: {', '.join(SECTIONS)}.")
            return Filter(field, value.lower())
        location = resolve_location(value, self._language)
        if location is None or (location.kind == "state") != (field is Field.STATE):
            raise UsageError(
                f"Unknown {field} {value!r}. Write it in Hindi, and in quotes if it has several "
                f'words: state:"उत्तर प्रदेश", district:पटना.'
            )
        return Filter(field, location.region if field is Field.STATE else get_district(location))
