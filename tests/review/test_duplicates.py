import json


def test_duplicates_lists_each_kind(populated_desk, run_cli, sample_days, find_story_id):
    record = next(record for record in sample_days[0] if "लार्वा" in record["text"])
    populated_desk.ingest(
        [record | {"url": "https://example.org/again", "title": "डेंगू के 23 नए मरीज"}]
    )
    rows = json.loads(run_cli("duplicates", "--all", "--format", "json").stdout)
    rows_by_kind = {
        kind: [r for r in rows if r["kind"] == kind] for kind in {r["kind"] for r in rows}
    }
    copies = [row for row in rows_by_kind["article"] if row["story"] == find_story_id("डेंगू")]
    assert [(row["source"], row["score"]) for row in copies] == [
        (record["source"], None),
        (record["source"], 1),
    ]
    assert [row["story"] for row in rows_by_kind["wire"]] == [find_story_id("बफर स्टॉक")] * 3
    assert all(row["score"] is None or 0 <= row["score"] <= 1 for row in rows_by_kind["sentence"])
    assert run_cli("duplicates", "--kind", "wire", "--format", "csv").stdout.count("\n") == 4


def test_article_and_wire_duplicates_need_no_merge(populated_desk, monkeypatch):
    monkeypatch.delattr("newsmerge.services.drafts.analyze_story")

    groups = populated_desk.review.duplicates(kinds=["article", "wire"], all=True)

    assert "wire" in {group.kind for group in groups}
