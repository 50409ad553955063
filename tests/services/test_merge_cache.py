import random
import stat
from dataclasses import replace

import pytest

from newsmerge import Article, Desk
from newsmerge.model import Rulings
from newsmerge.nlp.boilerplate.repeated_lines import hash_frequent_line, hash_line, hash_outlet
from newsmerge.nlp.layout.segmentation import BoilerplateRules
from newsmerge.services import story_merging
from newsmerge.services.story_merging import MergeTask, run_merge_task
from newsmerge.storage.result_cache import ResultCache
from newsmerge.summarization.options import MergeOptions


@pytest.fixture
def merged_ids(monkeypatch):
    story_ids, merge_story = [], story_merging.merge_story
    monkeypatch.setattr(
        story_merging, "merge_story", lambda *call: story_ids.append(call[-1]) or merge_story(*call)
    )
    return story_ids


def revise_article(desk, article):
    text = f"{article.text}\nप्रशासन ने मामले की रिपोर्ट {len(article.text)} पन्नों में तैयार की है।"
    desk.ingest(replace(article, text=text), jobs=1)


def test_digest_merges_only_changed_stories(populated_desk, merged_ids):
    first = populated_desk.digest(all=True, jobs=1)
    merged_ids.clear()
    assert populated_desk.digest(all=True, jobs=1) == first
    assert merged_ids == []

    revise_article(populated_desk, first.stories[0].articles[0])
    populated_desk.digest(all=True, jobs=1)
    assert merged_ids == [first.stories[0].id]


@pytest.mark.parametrize("seed", range(3))
def test_cached_digest_equals_fresh_digest(populated_desk, tmp_path, seed):
    desk, generator = populated_desk, random.Random(seed)
    changes = [
        lambda story: revise_article(desk, generator.choice(story.articles)),
        lambda story: desk.editor.drop(story.id, story.sentences[-1].text),
        lambda story: desk.editor.pin(story.id, story.full[-1].text),
        lambda story: desk.editor.rename(story.id, f"नया शीर्षक {generator.random()}"),
        lambda story: desk.editor.mark_furniture(story.sentences[-1].text),
        lambda story: desk.review.rule(story.full[0].text, story.full[-1].text, "same"),
        lambda story: desk.aliases.add(*generator.sample(story.full[0].text.split(), 3)),
        lambda story: desk.outlets.merge(*{article.source for article in story.articles}),
        lambda story: desk.set_zone("America/New_York"),
    ]
    digest = desk.digest(all=True, top=3, jobs=1)
    for step, change in enumerate(generator.sample(changes, 5)):
        change(generator.choice(digest.stories))
        digest = desk.digest(all=True, top=3, jobs=1)
        desk.archive.backup(tmp_path / f"{step}.db")
        with Desk(tmp_path / f"{step}.db") as uncached_desk:
            assert digest.stories == uncached_desk.digest(all=True, top=3, jobs=1).stories


def test_newly_learned_boilerplate_invalidates_entry(desk):
    sign_off = "जिले की सभी पंचायतों में यह अभियान जारी रहेगा।"
    article = Article(f"नगर निगम ने सोमवार को दो नए पार्क खोले।\n{sign_off}", source="पत्र", id=1)
    task, line = MergeTask(1, [article], Rulings()), hash_line(hash_outlet("पत्र"), sign_off)
    rules = BoilerplateRules(frozenset({line, hash_frequent_line(line)}))

    before = run_merge_task(desk.storage, task, MergeOptions())
    after = run_merge_task(desk.storage, task, MergeOptions(boilerplate=rules))

    assert before.sentences[-1].text == sign_off
    assert after.sentences == before.sentences[:-1]


@pytest.mark.parametrize("damage", ["garbage", "directory"])
def test_unusable_cache_file_is_ignored(populated_desk, damage):
    expected = populated_desk.digest(top=2, jobs=1)
    path = ResultCache(populated_desk.path).path
    if damage == "garbage":
        path.write_bytes(b"x" * 5000)
    else:
        path.unlink()
        path.mkdir()
    assert populated_desk.digest(top=2, jobs=1) == expected


def test_cache_file_is_private_and_removed_with_an_article(populated_desk):
    story = populated_desk.digest(top=1, jobs=1).stories[0]
    path = ResultCache(populated_desk.path).path
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    populated_desk.articles.remove(story.articles[0].id)
    assert not path.exists()
