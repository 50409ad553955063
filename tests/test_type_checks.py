from datetime import date

import numpy as np
import pytest

from newsmerge import Desk, compare, merge
from newsmerge.errors import UsageError, format_option_names


@pytest.mark.parametrize(
    ("call", "parameter"),
    [
        (lambda desk: Desk(5), "path"),
        (lambda desk: Desk(zone=5), "zone"),
        (lambda desk: desk.ingest(None), "inputs"),
        (lambda desk: desk.ingest(b"day.jsonl"), "inputs"),
        (lambda desk: desk.ingest([], jobs="2"), "jobs"),
        (lambda desk: desk.ingest([], columns=["text"]), "columns"),
        (lambda desk: desk.digest(top="5"), "top"),
        (lambda desk: desk.digest(words=1.5), "words"),
        (lambda desk: desk.digest(date=20250304), "date"),
        (lambda desk: desk.digest(all="no"), "all"),
        (lambda desk: desk.stories(source=[1]), "source"),
        (lambda desk: desk.show("1"), "story_id"),
        (lambda desk: desk.search(["आग"]), "words"),
        (lambda desk: desk.export(since=3), "since"),
        (lambda desk: desk.as_digest(1), "story"),
        (lambda desk: desk.aliases.add(["एलडीए", "LDA"]), "names"),
        (lambda desk: desk.archive.backup(None), "path"),
        (lambda desk: desk.articles.remove("1"), "article_ids"),
        (lambda desk: compare(None, "आग"), "a"),
        (lambda desk: compare("आग", "आग", threshold="high"), "threshold"),
        (lambda desk: merge(7), "articles"),
    ],
)
def test_wrong_argument_type_raises_usage_error(desk, call, parameter):
    with pytest.raises(UsageError, match=f"`{parameter}` must be"):
        call(desk)


def test_compatible_types_are_accepted(populated_desk):
    sources = (name for name in ["देशबाती"])
    assert populated_desk.search("में", since=date(2025, 9, 15), source=sources, limit=np.int64(1))


def test_cli_shows_parameters_as_options():
    assert format_option_names("`min_sources` is 0") == "--min-sources is 0"
