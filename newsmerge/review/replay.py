"""Replay of one story's decisions into `Rulings`. A later decision overrides an earlier one."""

from collections.abc import Iterable
from itertools import combinations, product

from newsmerge.model import Rulings, Verdict
from newsmerge.review import decision_details as details


class _RulingsBuilder:
    def __init__(self) -> None:
        self.pairs: dict[tuple[str, str], Verdict] = {}
        self.drop_groups: list[set[str]] = []
        """Each dropped sentence together with its other wordings."""
        self.retained: set[str] = set()
        self.preferred: set[str] = set()
        self.pinned: set[str] = set()
        self.swaps: dict[str, str] = {}
        self.moves: list[tuple[str, str | None]] = []
        self.versions: dict[str, bool] = {}
        self.notes: list[str] = []
        self.title: str | None = None
        self.headline: str | None = None
        self.brief: details.BriefDetail | None = None

    def apply_detail(self, detail: details.Detail) -> None:
        match detail:
            case details.PairDetail():
                self._apply_pair(detail)
            case details.VersionDetail():
                self._apply_version(detail)
            case details.DropDetail(text, wordings, retained, brief):
                self._drop_texts({text, *wordings})
                self.retained.update(retained)
                self.brief = brief or self.brief
            case details.PinDetail(text):
                self._restore_text(text)
                self.pinned.add(text)
            case details.SwapDetail(text, wording):
                self._swap_text(text, wording)
            case details.MoveDetail(text, after):
                self.moves.append((text, after))
            case details.NoteDetail(text):
                self.notes.append(text)
            case details.TitleDetail(text):
                self.title, self.headline = text, None
            case details.HeadlineDetail(text):
                self.title, self.headline = None, text
            case details.BriefDetail():
                self.brief = detail

    def _set_verdict(self, a: str, b: str, verdict: Verdict) -> None:
        self.pairs.pop((b, a), None)
        self.pairs[a, b] = verdict

    def _apply_pair(self, detail: details.PairDetail) -> None:
        a, b = detail.a, detail.b
        self.brief = detail.brief or self.brief
        self.swaps = {old: new for old, new in self.swaps.items() if {old, new} != {a, b}}
        covered, cover = (b, a) if detail.label == "a_covers_b" else (a, b)
        if detail.label in ("a_covers_b", "b_covers_a") and detail.printed == covered:
            # Withholding the sentence would select the brief again, perhaps without its cover.
            self.pairs.pop((a, b), None)
            self.pairs.pop((b, a), None)
            self._swap_text(covered, cover)
            return
        self._set_verdict(a, b, detail.label)
        if detail.label == "same" and detail.printed:
            self.preferred.add(detail.printed)

    def _apply_version(self, detail: details.VersionDetail) -> None:
        for index, texts in enumerate(detail.versions):
            self.versions.update(dict.fromkeys(texts, index == detail.chosen))
        for texts_a, texts_b in () if detail.disagree else combinations(detail.versions, 2):
            for a, b in product(texts_a, texts_b):
                self._set_verdict(a, b, "different")

    def _drop_texts(self, texts: set[str]) -> None:
        texts |= {old for old, new in self.swaps.items() if new in texts}
        self.swaps = {old: new for old, new in self.swaps.items() if old not in texts}
        self.pinned -= texts
        self.drop_groups.append(texts)

    def _restore_text(self, text: str) -> None:
        self.drop_groups = [texts for texts in self.drop_groups if text not in texts]

    def _swap_text(self, text: str, wording: str) -> None:
        """Give `wording` the position and the pin of `text`."""

        def replace_text(value: str) -> str:
            return wording if value == text else value

        self._restore_text(wording)
        swaps = {old: replace_text(new) for old, new in self.swaps.items()} | {text: wording}
        self.swaps = {old: new for old, new in swaps.items() if old != wording}
        self.pinned = set(map(replace_text, self.pinned))
        self.moves = [
            (replace_text(moved), after and replace_text(after)) for moved, after in self.moves
        ]


def replay_decisions(decision_details: Iterable[details.Detail]) -> Rulings:
    """Return the rulings that result from `decision_details`, which are oldest first."""
    builder = _RulingsBuilder()
    for detail in decision_details:
        builder.apply_detail(detail)
    return Rulings(
        pairs=builder.pairs,
        dropped=frozenset[str]().union(*builder.drop_groups),
        pinned=frozenset(builder.pinned),
        swaps=builder.swaps,
        moves=builder.moves,
        versions=builder.versions,
        notes=builder.notes,
        title=builder.title,
        retained=frozenset(builder.retained),
        preferred=frozenset(builder.preferred),
        brief=builder.brief.sentences if builder.brief else (),
        brief_title=builder.brief.title if builder.brief else None,
        headline=builder.headline,
    )
