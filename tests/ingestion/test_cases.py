import json
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from newsmerge.lang.hi.datetime_parser import parse_date

CASES = Path(__file__).parents[1] / "cases"


def parametrize_cases(name):
    rows = list(map(json.loads, (CASES / name).read_text(encoding="utf-8").splitlines()))
    return pytest.mark.parametrize("case", rows, ids=[row["kind"] for row in rows])


@parametrize_cases("dates.jsonl")
def test_parse_date_case(case):
    timestamp = parse_date(case["text"], ZoneInfo("Asia/Kolkata"))
    assert timestamp == datetime.fromisoformat(case["utc"])


@parametrize_cases("inputs.jsonl")
def test_ingest_file_case(case, run_cli):
    for name in case["files"]:
        result = run_cli("ingest", CASES / "inputs" / name, status=int("refused" in case))
    if "refused" in case:
        assert name in result.stderr
        return
    stored = list(map(json.loads, run_cli("export", "--format=jsonl").stdout.splitlines()))
    for actual, expected in zip(stored, case["articles"], strict=True):
        assert actual["title"] == expected["title"]
        assert actual["source"] == expected.get("source", actual["source"])
        assert expected.get("contains", "") in actual["text"]
        if "published" in expected:
            timestamps = {datetime.fromisoformat(row["published"]) for row in (actual, expected)}
            assert len(timestamps) == 1
