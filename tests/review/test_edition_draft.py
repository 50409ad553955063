import random
from contextlib import suppress
from dataclasses import replace

import pytest

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.services import drafts

CRASH = "मानिकगंज चौराहे पर तेज रफ्तार कार ने फल के ठेले को टक्कर मार दी।"
DRIVER = "पुलिस के अनुसार नाबालिग चालक रोहित सक्सेना नशे में था।"
DAMAGE = "टक्कर से ठेला पूरी तरह टूट गया और फल सड़क पर बिखर गए।"
PLAIN_TITLE = "मानिकगंज चौराहे पर कार ने ठेले को टक्कर मारी"
DISCLOSING_TITLE = "नाबालिग रोहित सक्सेना ने नशे में कार से ठेले को टक्कर मारी"


@pytest.fixture
def edition(populated_desk):
    with populated_desk.editor.open_edition(new=True) as draft:
        yield draft


def get_published(desk):
    return desk.digest(new=True, merge_headlines=False, include_full=False, jobs=1).stories


def list_texts(story):
    return [sentence.text for sentence in story.sentences]


def get_printed_fields(story):
    return story.id, story.placement, story.title, story.summary, story.sentences, story.conflicts


@pytest.mark.parametrize("seed", range(3))
def test_draft_equals_digest_after_random_edits(populated_desk, edition, seed):
    generator, layout = random.Random(seed), populated_desk.layout
    edits = [
        layout.hide,
        layout.pin,
        edition.shorten,
        edition.lengthen,
        lambda story: edition.move(story, generator.randint(1, 6)),
        lambda story: edition.set_summary(story, "संपादक का सार।"),
        lambda story: [edition.choose_brief(o) for o in edition.list_briefs(story, 1)],
        lambda story: [edition.choose_headline(o) for o in edition.list_headlines(story, 1)],
        lambda story: edition.open_story(story).drop(generator.randint(1, 2)),
        lambda story: edition.open_story(story).move(2, None),
        lambda story: populated_desk.editor.history.undo(),
    ]
    for edit in generator.sample(edits * 2, 16):
        with suppress(UsageError, NotFoundError):
            edit(generator.choice(edition.list_story_ids()[:7]))

    actual = [get_printed_fields(edition.get_story(key)) for key in edition.list_story_ids()]

    assert len(populated_desk.editor.history.decisions()) > 5
    assert actual == list(map(get_printed_fields, get_published(populated_desk)))


def test_chosen_brief_and_headline_are_published_and_undone(populated_desk, edition):
    before = get_published(populated_desk)[0]
    brief, headline = edition.list_briefs(before.id)[0], edition.list_headlines(before.id)[-1]

    decisions = [*edition.choose_brief(brief), edition.choose_headline(headline)]

    story = get_published(populated_desk)[0]
    assert list_texts(story) == list_texts(brief) != list_texts(before)
    assert story.title == populated_desk.stories(new=True)[0].title == headline.text
    populated_desk.editor.history.undo(*(decision.id for decision in decisions))
    assert get_published(populated_desk)[0] == before


def test_chosen_brief_lapses_when_outlet_withdraws_sentence(populated_desk, edition):
    story_id = edition.list_story_ids()[0]
    brief = edition.list_briefs(story_id)[0]
    edition.choose_brief(brief)
    withdrawn = brief.sentences[-1].text

    for article in populated_desk.editor.articles(story_id):
        populated_desk.ingest(replace(article, text=article.text.replace(withdrawn, "")))

    texts = list_texts(populated_desk.show(story_id, words=100))
    assert texts
    assert withdrawn not in texts


def test_shorten_removes_last_sentences_down_to_headline(edition):
    story_id = edition.list_story_ids()[0]
    story = edition.get_story(story_id)
    while story.placement == "brief":
        previous_texts = list_texts(story)
        edition.shorten(story_id)
        story = edition.get_story(story_id)
        assert len(story.sentences) < len(previous_texts)
        assert list_texts(story) == previous_texts[: len(story.sentences)]
    with pytest.raises(UsageError, match="only its headline"):
        edition.shorten(story_id)


def test_shorten_never_separates_accusation_from_denial(desk, store_story):
    accusation = "विपक्ष ने आरोप लगाया कि महापौर ने पुल के ठेके में रिश्वत ली है।"
    denial = "हालांकि महापौर ने इन आरोपों को खारिज कर दिया।"
    story_id = store_story([accusation, denial])
    with desk.editor.open_edition(new=True) as edition:
        assert list_texts(edition.get_story(story_id)) == [accusation, denial]
        edition.shorten(story_id)
        assert edition.get_story(story_id).placement == "headline"


def test_lengthen_keeps_current_sentences(edition):
    story_id = edition.list_story_ids()[0]
    edition.shorten(story_id)
    before = list_texts(edition.get_story(story_id))

    edition.lengthen(story_id)

    assert set(list_texts(edition.get_story(story_id))) > set(before)


def test_drop_keeps_rest_of_brief(edition):
    story_id = edition.list_story_ids()[0]
    before = list_texts(edition.get_story(story_id))

    edition.open_story(story_id).drop(len(before))

    assert list_texts(edition.get_story(story_id)) == before[:-1]


def test_move_gives_headline_a_brief(edition):
    story_id = next(k for k in edition.list_story_ids() if edition.get_placement(k) == "headline")

    edition.move(story_id, 2)

    assert edition.list_story_ids()[1] == story_id
    assert edition.get_story(story_id).sentences


def test_edit_new_reads_piped_keys(populated_desk, run_cli):
    first, second, third, *_ = get_published(populated_desk)

    result = run_cli("edit", "--new", input="s u z e q k x w अपना सार।\n p l t अपना शीर्षक\n q")

    stories = get_published(populated_desk)
    assert "'z' is not one of the keys" in result.stdout
    assert stories[0].id == third.id
    assert stories[0].summary == "अपना सार।"
    assert stories[0].title == "अपना शीर्षक"
    assert list_texts(next(s for s in stories if s.id == first.id)) == list_texts(first)
    assert second.id not in [story.id for story in stories]
    assert populated_desk.editions.list() == []


def test_edit_and_review_take_watchlist(populated_desk, run_cli, find_story_id):
    populated_desk.watchlists.add("स्वास्थ्य", "डेंगू")
    options = ("--new", "--watchlist", "स्वास्थ्य")

    assert f"1 of 1 · story {find_story_id('डेंगू')} " in run_cli("edit", *options, input="q").stdout
    questions = populated_desk.review.pairs(new=True, watchlist="स्वास्थ्य")
    assert {question.story for question in questions} == {find_story_id("डेंगू")}
    run_cli("digest", *options)
    assert "Nothing is new" in run_cli("edit", *options).stderr
    assert "Nothing to review" in run_cli("review", *options).stderr


def test_dropped_sentence_is_in_no_listed_title(desk, store_story, run_cli):
    story_id = store_story(
        [CRASH, DRIVER], [DRIVER, CRASH, DAMAGE], titles=[DISCLOSING_TITLE, PLAIN_TITLE]
    )
    protest = "ठेला व्यापारियों ने नगर निगम के बाहर धरना देकर मुआवजा मांगा।"
    desk.storylines.link(story_id, store_story([protest], day=5, titles=["व्यापारियों का धरना"]))
    with desk.editor.open_edition(story=story_id) as edition:
        options = edition.list_headlines(story_id)
        for option in (option for option in options if option.text == DISCLOSING_TITLE):
            edition.choose_headline(option)
    assert DISCLOSING_TITLE in run_cli("stories", "--all").stdout

    desk.editor.drop(story_id, DRIVER)

    for command in (
        "stories --all",
        "coverage --by story --all",
        "storylines",
        "digest",
        "edit --all",
    ):
        assert "रोहित" not in run_cli(*command.split(), input="lkq").output
    assert PLAIN_TITLE in run_cli("stories", "--all").stdout


def test_large_story_is_updated_without_new_merge(populated_desk, find_story_id, monkeypatch):
    story_id = find_story_id("डेंगू")
    monkeypatch.setattr(drafts, "MAX_REMERGED_SENTENCES", 0)
    story_editor = populated_desk.editor.open_story(story_id)
    first, second, third, *others = list_texts(story_editor.story)
    monkeypatch.delattr(drafts, "merge_sentences")

    story_editor.drop(second)
    story_editor.mark_furniture(third)
    story_editor.move(others[-1], None)

    assert list_texts(story_editor.story) == [others[-1], first, *others[:-1]]
    populated_desk.editor.history.undo(*(d.id for d in populated_desk.editor.history.decisions()))
    assert list_texts(story_editor.story) == [first, second, third, *others]
