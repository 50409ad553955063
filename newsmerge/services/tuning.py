"""A desk's own thresholds. Each belongs to one method, language and set of vectors."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from newsmerge.errors import NotFoundError
from newsmerge.model import Verdict
from newsmerge.services.pair_labels import list_labelled_pairs
from newsmerge.services.settings import THRESHOLDS_SETTING, Settings, get_scorer_key
from newsmerge.similarity.scorer import ScorerSettings
from newsmerge.storage.database import Storage
from newsmerge.type_checks import check_argument_types

if TYPE_CHECKING:
    from newsmerge.tuning.curves import Goal
    from newsmerge.tuning.tune import TuningResult


class Tuning:
    """`options` are those of `Settings.get_scorer_settings`, such as `method` and `vectors`."""

    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings

    @check_argument_types
    def tune(
        self,
        pairs: Iterable[tuple[str, str, Verdict]] | None = None,
        goal: Goal | None = None,
        cautious: bool | None = None,
        **options: Any,
    ) -> TuningResult:
        """Without pairs, learn from the answers given in review, and by default cautiously."""
        from newsmerge.tuning.curves import Goal
        from newsmerge.tuning.pairs import LabelledPair
        from newsmerge.tuning.tune import tune_threshold

        if cautious is None:
            cautious = pairs is None
        if pairs is None:
            pairs = list_labelled_pairs(self._storage)
        current = self._settings.get_scorer_settings(**options)
        settings = replace(current, threshold=None, delta=options.get("delta"))
        labelled = [LabelledPair(*pair) for pair in pairs]
        return tune_threshold(labelled, settings, goal or Goal(), cautious, current)

    @check_argument_types
    def save(self, tuned: TuningResult) -> None:
        settings = tuned.settings
        self._update_history(settings, [settings.threshold, settings.delta])

    @check_argument_types
    def undo(self, **options: Any) -> ScorerSettings:
        """Take back this scorer's latest saved threshold, and return what is in force then."""
        settings = self._settings.get_scorer_settings(**options)
        if not (self._storage.exists and self._update_history(settings, None)):
            raise NotFoundError(f"No threshold is saved for {settings.method} with these vectors.")
        return self._settings.get_scorer_settings(**options)

    def _update_history(self, settings: ScorerSettings, entry: list[float | None] | None) -> bool:
        """Add an entry, or remove the last. False if there was none before."""
        from newsmerge.storage.settings import read_setting, write_setting

        name = get_scorer_key(settings)
        with self._storage.write() as connection:
            saved = read_setting(connection, THRESHOLDS_SETTING) or {}
            history = saved.pop(name, [])
            if changed := [*history, entry] if entry else history[:-1]:
                saved[name] = changed
            write_setting(connection, THRESHOLDS_SETTING, saved or None)
        return bool(history)
