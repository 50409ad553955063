"""The syntax tree of a query, and its evaluation on one article."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from newsmerge.nlp.searchable_text import SearchableText, join_tokens


class Field(StrEnum):
    STATE = "state"
    DISTRICT = "district"
    OUTLET = "outlet"
    SECTION = "section"


@dataclass(frozen=True, slots=True)
class Term:
    """A word or phrase. It matches if any of its variants occurs."""

    variants: tuple[str, ...]
    """Space-separated tokens, with a space at each end. A prefix has no final space."""

    def occurs_in(self, token_string: str) -> bool:
        return any(variant in token_string for variant in self.variants)


@dataclass(frozen=True, slots=True)
class Filter:
    field: Field
    value: str


@dataclass(frozen=True, slots=True)
class Not:
    operand: "Node"


@dataclass(frozen=True, slots=True)
class And:
    operands: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Or:
    operands: tuple["Node", ...]


Node = Term | Filter | Not | And | Or


@dataclass(frozen=True, slots=True)
class Query:
    root: Node

    @classmethod
    def match_any(cls, queries: Iterable["Query"]) -> "Query":
        return cls(Or(tuple(query.root for query in queries)))

    @property
    def is_empty(self) -> bool:
        """True if the query has no word or filter to look for, as when it only excludes."""
        return not any(_iter_positive_leaves(self.root))

    @property
    def needs_section(self) -> bool:
        return _has_field(self.root, Field.SECTION)

    def matches(self, text: SearchableText, section: str | None = None) -> bool:
        """Return True if the article of `text`, in a story of `section`, satisfies the query."""
        return _evaluate_node(self.root, text, section)

    def count_terms(self, text: str) -> int:
        """Return how many of the query's words and phrases occur in `text`, exclusions aside."""
        token_string = join_tokens(text)
        leaves = _iter_positive_leaves(self.root)
        return sum(isinstance(leaf, Term) and leaf.occurs_in(token_string) for leaf in leaves)

    def is_mentioned_in(self, text: str) -> bool:
        return self.count_terms(text) > 0

    def list_index_groups(self) -> list[frozenset[str]]:
        """Return token groups such that every match has a token of each. `*` ends a prefix."""
        return list(dict.fromkeys(_list_index_groups(self.root)))


def _evaluate_node(node: Node, text: SearchableText, section: str | None) -> bool:
    match node:
        case Term():
            return node.occurs_in(text.token_string)
        case Not(operand):
            return not _evaluate_node(operand, text, section)
        case And(operands):
            return all(_evaluate_node(operand, text, section) for operand in operands)
        case Or(operands):
            return any(_evaluate_node(operand, text, section) for operand in operands)
        case Filter(Field.STATE, value):
            return value in text.regions
        case Filter(Field.DISTRICT, value):
            return value in text.districts
        case Filter(Field.OUTLET, value):
            return value == text.article.source
    return node.value == section


def _iter_positive_leaves(node: Node, is_negated: bool = False) -> Iterator[Term | Filter]:
    if isinstance(node, Not):
        yield from _iter_positive_leaves(node.operand, not is_negated)
    elif isinstance(node, And | Or):
        for operand in node.operands:
            yield from _iter_positive_leaves(operand, is_negated)
    elif not is_negated:
        yield node


def _has_field(node: Node, field: Field) -> bool:
    if isinstance(node, And | Or):
        return any(_has_field(operand, field) for operand in node.operands)
    if isinstance(node, Not):
        return _has_field(node.operand, field)
    return isinstance(node, Filter) and node.field == field


def _list_index_groups(node: Node) -> list[frozenset[str]]:
    match node:
        case Term(variants):
            phrases = [(text if text.endswith(" ") else f"{text}*").split() for text in variants]
            return [
                frozenset(phrase[index % len(phrase)] for phrase in phrases)
                for index in range(max(map(len, phrases)))
            ]
        case And(operands):
            return [group for operand in operands for group in _list_index_groups(operand)]
        case Or(operands):
            choices = [_list_index_groups(operand) for operand in operands]
            if all(choices):
                return [frozenset().union(*(groups[0] for groups in choices))]
    return []
