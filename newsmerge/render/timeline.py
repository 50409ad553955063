"""The publication times of a story's articles, as positions on an axis."""

from dataclasses import dataclass

from newsmerge.render.sources import Source, sort_dated_sources

_DOT_BIN_COUNT = 12
_BAR_BIN_COUNT = 36
_MAX_DOTS_PER_BIN = 3


@dataclass(slots=True)
class Timeline:
    start_label: str
    end_label: str
    bins: list[list[Source]]
    """Equal time intervals, each with the articles published in it."""
    is_histogram: bool
    """True if a bin has too many articles for numbered dots."""

    @property
    def max_bin_size(self) -> int:
        return max(map(len, self.bins))


def build_timeline(sources: list[Source]) -> Timeline | None:
    """Return None unless the sources have at least two distinct timestamps."""
    dated = sort_dated_sources(sources)
    if not dated:
        return None
    (start, first), (end, last) = dated[0], dated[-1]
    if start == end:
        return None

    def assign_bins(bin_count: int) -> list[list[Source]]:
        bins: list[list[Source]] = [[] for _ in range(bin_count)]
        for timestamp, source in dated:
            bins[round((timestamp - start) / (end - start) * (bin_count - 1))].append(source)
        return bins

    dot_bins = assign_bins(_DOT_BIN_COUNT)
    is_histogram = max(map(len, dot_bins)) > _MAX_DOTS_PER_BIN
    bins = assign_bins(_BAR_BIN_COUNT) if is_histogram else dot_bins
    return Timeline(first.time_label, last.time_label, bins, is_histogram)
