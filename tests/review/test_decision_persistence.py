"""Decisions survive new articles, regrouping, revisions and pruning."""

import pytest

from newsmerge.errors import NotFoundError, UsageError


def get_partition(desk):
    return {
        story.id: {article.url for article in desk.editor.articles(story.id)}
        for story in desk.stories(all=True)
    }


def test_merge_and_split_survive_ingest_and_recluster(
    desk, run_cli, write_jsonl, sample_days, find_story_id
):
    run_cli("ingest", write_jsonl(sample_days[0]))
    dengue, water, bus = find_story_id("डेंगू"), find_story_id("ग्वालियर"), find_story_id("कफड़खान")
    removed, remaining = desk.editor.articles(bus)
    merged_urls = get_partition(desk)[dengue] | get_partition(desk)[water]
    run_cli("stories", "merge", dengue, water)
    run_cli("stories", "split", bus, removed.id)
    for command in (["ingest", write_jsonl(sample_days[1])], ["recluster"], ["recluster"]):
        run_cli(*command)
        stories = get_partition(desk)
        assert stories[min(dengue, water)] == merged_urls
        assert remaining.url in stories[bus]
        assert removed.url not in stories[bus]


def test_grouping_survives_recluster_and_undo_restores_partition(
    populated_desk, run_cli, find_story_id
):
    before, bus, dengue = (
        get_partition(populated_desk),
        find_story_id("कफड़खान"),
        find_story_id("डेंगू"),
    )
    single_id = next(story.id for story in populated_desk.stories(all=True) if story.articles == 1)
    article = populated_desk.editor.articles(bus)[0]
    for command in (
        ["merge", bus, dengue, single_id],
        ["split", bus, article.id],
        ["move", populated_desk.editor.articles(single_id)[0].id, "--to", bus],
        ["move", article.id, "--to", dengue],
    ):
        run_cli("stories", *command)
        changed = get_partition(populated_desk)
        run_cli("recluster")
        assert get_partition(populated_desk) == changed != before
        run_cli("undo")
        assert get_partition(populated_desk) == before
        assert populated_desk.archive.status().stories == len(before)


def test_undo_groupings_out_of_order(populated_desk, run_cli):
    before = get_partition(populated_desk)
    a, b, c = sorted(before)[:3]
    first, second = (
        populated_desk.editor.merge_stories(a, b),
        populated_desk.editor.merge_stories(a, c),
    )
    assert f"Undo too: {second.id}" in run_cli("undo", first.id).stderr
    run_cli("undo", second.id)
    assert get_partition(populated_desk) == before


def test_decisions_follow_articles_through_merge_and_split(
    populated_desk, find_story_id, get_texts
):
    bus, dengue = find_story_id("कफड़खान"), find_story_id("डेंगू")
    dropped = populated_desk.editor.drop(bus, "क्रैश बैरियर नहीं लगा")[0].detail["text"]
    populated_desk.editor.note(bus, "संख्या बढ़ सकती है")
    populated_desk.editor.rename(bus, "बस हादसा")
    merged = populated_desk.editor.merge_stories(bus, dengue).story
    assert dropped not in get_texts(merged)
    assert populated_desk.show(merged).notes == ["संख्या बढ़ सकती है"]
    populated_desk.editor.history.undo()
    article_id = next(a.id for a in populated_desk.editor.articles(bus) if dropped in a.text)
    new = populated_desk.editor.split_story(bus, [article_id]).story
    assert dropped not in get_texts(new)
    assert [s.id for s in populated_desk.stories(all=True) if s.title == "बस हादसा"] == [bus]
    assert [d.kind for d in populated_desk.editor.history.decisions(new)] == ["drop", "grouping"]


def test_drop_survives_revision(populated_desk, sample_days, find_story_id, get_texts):
    story = find_story_id("डेंगू")
    dropped = populated_desk.editor.drop(story, "लार्वा")[0].detail["text"]
    record = next(record for record in sample_days[0] if dropped in record["text"])
    assert populated_desk.ingest(
        [record | {"text": f"बुखार के मरीज बढ़े हैं।\n{record['text']}"}]
    ).updated
    assert dropped not in get_texts(story)


@pytest.mark.parametrize("has_url", [True, False])
def test_decisions_survive_prune_and_ingest(desk, sample_days, find_story_id, get_texts, has_url):
    records = [record if has_url else record | {"url": None} for record in sample_days[0]]
    desk.ingest(records)
    dengue = find_story_id("डेंगू")
    desk.review.answer(desk.review.pairs(story=dengue)[0], "different")
    dropped = desk.editor.drop(dengue, "लार्वा")[0].detail["text"]
    desk.editor.merge_stories(dengue, find_story_id("ग्वालियर"))
    desk.archive.prune("2026-01-01")
    assert len(desk.editor.history.decisions()) == 3
    assert len(desk.review.answers()) == 1
    desk.ingest(reversed(records))
    assert find_story_id("डेंगू") == find_story_id("ग्वालियर")
    assert dropped not in get_texts(find_story_id("डेंगू"))
    desk.editor.history.undo()
    assert find_story_id("डेंगू") != find_story_id("ग्वालियर")


def test_title_survives_pruned_anchors(desk, sample_days, find_story_id):
    desk.ingest(sample_days[0])
    bus = find_story_id("कफड़खान")
    desk.editor.rename(bus, "बस हादसा")
    desk.ingest(sample_days[1])
    desk.archive.prune("2025-09-16")
    assert desk.show(bus).title == "बस हादसा"


def test_invalid_grouping_saves_nothing(populated_desk, find_story_id):
    bus, dengue = find_story_id("कफड़खान"), find_story_id("डेंगू")
    ids = [article.id for article in populated_desk.editor.articles(bus)]
    for invalid_call, error in [
        (lambda: populated_desk.editor.merge_stories(bus, bus), UsageError),
        (lambda: populated_desk.editor.merge_stories(bus, 999), NotFoundError),
        (lambda: populated_desk.editor.split_story(bus, ids), UsageError),
        (lambda: populated_desk.editor.split_story(bus, []), UsageError),
        (lambda: populated_desk.editor.split_story(dengue, ids[:1]), UsageError),
        (lambda: populated_desk.editor.move_articles(ids[:1], bus), UsageError),
        (lambda: populated_desk.editor.move_articles([999], bus), NotFoundError),
    ]:
        with pytest.raises(error):
            invalid_call()
    assert not populated_desk.editor.history.decisions()
