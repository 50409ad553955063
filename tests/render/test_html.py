"""The HTML page in a real browser."""

import shutil
from dataclasses import replace

import pytest

from newsmerge.model import Digest, Sentence, Wording
from newsmerge.render import render

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")

PHONE, DESKTOP = 360, 1280


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(browser, tmp_path):
    """Return a function that opens a digest. The page must log no error and make no request."""
    page = browser.new_page(offline=True)
    path = tmp_path / "digest.html"
    errors = []
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or errors.append(request.url))

    def load_digest(digest, width=DESKTOP):
        path.write_bytes(render(digest, "html", "en"))
        page.set_viewport_size({"width": width, "height": 740})
        page.goto(path.as_uri())
        return page

    yield load_digest
    page.close()
    assert not errors


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_mark_opens_popover_with_wordings(open_page, digest, width):
    page = open_page(digest, width)
    page.locator(".brief button.mark").first.click()
    popover = page.locator(":popover-open")
    assert "Confirmed by 2 independent sources" in popover.inner_text()
    assert popover.locator("blockquote").all_inner_texts() == [
        "कानपुर के गोदाम में आग लग गई।",
        "कानपुर में गोदाम जल उठा।",
    ]
    assert popover.locator("a").all_inner_texts() == ["देशबाती", "सरयू संदेश", "नगर मुनादी"]
    box = popover.bounding_box()
    assert 0 <= box["x"] <= width - box["width"]
    assert 0 <= box["y"] <= 741 - box["height"]
    page.keyboard.press("Escape")
    assert popover.count() == 0


def test_brief_expands_to_full_merge(open_page, digest):
    page = open_page(digest)
    assert "तीस मकान" not in page.inner_text("#story-7")
    page.get_by_text("Read the full story (4 sentences)").click()
    text = page.inner_text("#story-7")
    assert "तीस मकान" in text
    assert text.count("कानपुर के गोदाम में आग लग गई।") == 1


def test_internal_links_have_targets(open_page, digest):
    page = open_page(digest)
    assert page.get_attribute("html", "lang") == "hi"
    ids = page.eval_on_selector_all("[id]", "all => all.map(element => element.id)")
    targets = page.eval_on_selector_all("[href^='#']", "all => all.map(a => a.hash.slice(1))")
    assert len(ids) == len(set(ids))
    assert {"story-8", "conflict-7-1"} <= set(targets) <= set(ids)


def test_no_horizontal_overflow_on_phone(
    open_page, digest, tiered_digest, wide_digest, make_digest
):
    for case in (digest, tiered_digest, wide_digest, make_digest("W" * 300)):
        assert open_page(case, PHONE).evaluate("document.documentElement.scrollWidth") == PHONE


def test_columns_stay_within_page(open_page, digest):
    digest.stories += [replace(digest.stories[0], id=number) for number in (20, 21, 22)]
    page = open_page(digest)
    edges = page.eval_on_selector_all("main, h3", "all => all.map(e => e.getBoundingClientRect())")
    assert all(edges[0]["left"] <= e["left"] < e["right"] <= edges[0]["right"] for e in edges)


def test_print_view_lists_all_sources(open_page, wide_digest):
    page = open_page(wide_digest)
    assert page.locator(".sources li:visible").count() == 2
    page.emulate_media(media="print")
    assert page.locator(".sources li:visible").count() == 200
    assert page.locator("summary:visible").count() == 0
    assert "2; 1, 3, 5" in page.inner_text(".brief")


def test_page_of_25_large_stories_is_under_1_mb(wide_digest):
    text = "मौसम विभाग ने कई जिलों में तेज हवा के साथ भारी बारिश की चेतावनी जारी की है। " * 2
    story = wide_digest.stories[0]
    url = "https://example.org/" + "long-slug-" * 15
    articles = [replace(article, title=text[:90], url=url) for article in story.articles[:40]]
    wordings = [Wording(text, number) for number in range(2, 12)]
    full = [Sentence(f"{n} {text}", 1, [*range(2, 12)], wordings=wordings) for n in range(200)]
    story = replace(story, articles=articles, sentences=full[:4], full=full)

    page = render(Digest([replace(story, id=number) for number in range(25)]), "html")

    assert len(page) < 1_000_000
