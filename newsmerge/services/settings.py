"""The settings saved in a database, and the options that are built from them."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from newsmerge.errors import UsageError
from newsmerge.model import DEFAULT_ZONE
from newsmerge.settings import MergeArguments, ScorerArguments, require_positive, select_arguments
from newsmerge.storage.database import Storage

if TYPE_CHECKING:
    from newsmerge.nlp.layout.segmentation import BoilerplateRules
    from newsmerge.similarity.scorer import ScorerSettings
    from newsmerge.summarization.pipeline import MergeOptions

THRESHOLDS_SETTING = "thresholds"
"""For each scorer key, every saved threshold and δ that was not undone, oldest first."""


def parse_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(DEFAULT_ZONE if name.upper() == "IST" else name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise UsageError(f"{name!r} is not a time zone, such as Asia/Kolkata or UTC.") from error


def get_scorer_key(scorer: ScorerSettings) -> str:
    """Return the key of a scorer's saved thresholds.

    Vectors are identified by content, so a moved file keeps its threshold and a retrained one
    does not.
    """
    from newsmerge.lang.vectors import load_vectors

    parts = [scorer.method, scorer.lang, load_vectors(scorer.lang, scorer.vectors).id]
    if scorer.method == "li":
        parts += map(str, (scorer.weight, scorer.semantic_cutoff, scorer.order_cutoff))
    return " ".join(parts)


class Settings:
    """Saved settings, with the defaults for what is not saved. Reading creates no database."""

    def __init__(self, storage: Storage | None = None, zone: str | None = None) -> None:
        """Without `storage`, only the defaults apply. `zone` overrides the saved time zone."""
        self._storage = storage
        self._zone_override = parse_zone(zone) if zone else None

    def _get_existing_storage(self) -> Storage | None:
        return self._storage if self._storage and self._storage.exists else None

    def _require_storage(self) -> Storage:
        if self._storage is None:
            raise UsageError("Settings cannot be saved without a database.")
        return self._storage

    def get_value(self, name: str) -> Any:
        """Return the saved JSON value, or None."""
        if not (storage := self._get_existing_storage()):
            return None
        from newsmerge.storage.settings import read_setting

        with storage.read() as connection:
            return read_setting(connection, name)

    def set_value(self, name: str, value: Any) -> None:
        """Save a JSON value. None deletes it."""
        from newsmerge.storage.settings import write_setting

        with self._require_storage().write() as connection:
            write_setting(connection, name, value)

    @property
    def zone(self) -> ZoneInfo:
        """The time zone of day boundaries, and of timestamps that have no offset."""
        return self._zone_override or parse_zone(self.get_value("zone") or DEFAULT_ZONE)

    def set_zone(self, name: str) -> None:
        """Save the time zone, and recompute the day of every stored article."""
        from newsmerge.storage.maintenance import recompute_days

        zone = parse_zone(name)
        with self._require_storage().write() as connection:
            self.set_value("zone", zone.key)
            recompute_days(connection, zone)
        self._zone_override = None

    def get_scorer_settings(self, **overrides: Any) -> ScorerSettings:
        """Return the scorer settings with the saved aliases and threshold.

        Overrides that are None are ignored.
        """
        from newsmerge.similarity.scorer import ScorerSettings

        arguments = {name: value for name, value in overrides.items() if value is not None}
        arguments.setdefault("aliases", tuple(map(tuple, self.get_value("aliases") or ())))
        if "vectors" in arguments:
            arguments["vectors"] = Path(arguments["vectors"])
        return self._apply_saved_threshold(ScorerSettings(**arguments))

    def _apply_saved_threshold(self, scorer: ScorerSettings) -> ScorerSettings:
        saved = self.get_value(THRESHOLDS_SETTING)
        history = saved and saved.get(get_scorer_key(scorer))
        if not history:
            return scorer
        threshold, delta = history[-1]
        if scorer.method == "li" and scorer.delta not in (None, delta):
            return scorer
        if scorer.threshold is not None:
            threshold = scorer.threshold
        return replace(scorer, threshold=threshold, delta=delta)

    def get_boilerplate_rules(self) -> BoilerplateRules:
        """Return the lines that were learned or marked as boilerplate."""
        from newsmerge.nlp.layout.segmentation import BoilerplateRules

        if not (storage := self._get_existing_storage()):
            return BoilerplateRules()
        from newsmerge.storage.boilerplate import load_boilerplate_hashes
        from newsmerge.storage.decisions import load_boilerplate_marks

        with storage.read() as connection:
            return BoilerplateRules(
                load_boilerplate_hashes(connection), load_boilerplate_marks(connection)
            )

    def build_merge_options(
        self, arguments: MergeArguments, default_word_limit: int | None = None
    ) -> MergeOptions:
        """Combine a caller's merge arguments with the saved settings."""
        from newsmerge.summarization.pipeline import MergeOptions

        word_limit, is_full = arguments.get("words"), arguments.get("full")
        require_positive(words=word_limit)
        if word_limit and is_full:
            raise UsageError("Give `words` or `full`, not both.")
        return MergeOptions(
            words=None if is_full else word_limit or default_word_limit,
            zone=self.zone.key,
            scorer=self.get_scorer_settings(**select_arguments(arguments, ScorerArguments)),
            boilerplate=self.get_boilerplate_rules(),
        )
