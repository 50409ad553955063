import shutil
import subprocess
from dataclasses import replace

import pytest

from newsmerge.errors import OutputError
from newsmerge.model import Sentence
from newsmerge.render import fonts, render, render_checks, render_storyline

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


def run_poppler(content, *command):
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode()


def extract_text(content):
    return " ".join(run_poppler(content, "pdftotext", "-", "-").split())


@needs_poppler
def test_text_is_extracted_unchanged(tiered_digest):
    sentence = "किसानों की क्षतिपूर्ति और प्रशिक्षण पर NDRF की रिपोर्ट में ₹5 लाख दर्ज हैं।"
    tiered_digest.stories[0].sentences = [Sentence(sentence, 11)]

    content = render(tiered_digest, "pdf")

    assert sentence in extract_text(content)
    assert "बारिश के आसार" in extract_text(content)
    assert "(A4)" in run_poppler(content, "pdfinfo", "-")


@needs_poppler
def test_long_digest_keeps_every_story_across_pages(digest):
    digest.stories = [replace(digest.stories[0], title=f"शीर्षक {n} है") for n in range(12)]

    text = extract_text(render(digest, "pdf"))

    assert [n for n in range(12) if f"शीर्षक {n} है" not in text] == []


@needs_poppler
def test_checks_and_storyline_render(digest, storyline):
    assert "स्रोतों में मतभेद" in extract_text(render_checks(digest, "pdf"))
    assert "नोटिस भेजा गया।" in extract_text(render_storyline(storyline, "pdf"))


def test_missing_font_error_names_font_to_install(digest, monkeypatch, tmp_path):
    monkeypatch.setattr(fonts, "list_font_directories", lambda: [tmp_path])

    with pytest.raises(OutputError, match="Install Noto Sans Devanagari"):
        render(digest, "pdf")


def test_configured_font_must_have_devanagari(digest, monkeypatch, tmp_path):
    monkeypatch.setenv(fonts.FONT_VARIABLE, str(fonts.find_font_families()[-1].regular))
    with pytest.raises(OutputError, match="no Devanagari letters"):
        render(digest, "pdf")

    monkeypatch.setenv(fonts.FONT_VARIABLE, str(tmp_path / "missing.ttf"))
    with pytest.raises(OutputError, match="Cannot read the font"):
        render(digest, "pdf")


@needs_poppler
@pytest.mark.parametrize("text", ["😀 خبر தமிழ்", "(क) \\ ET EMC {nb} **ख**", "क" * 500, "\u200d"])
def test_unusual_text_gives_valid_pdf(make_digest, text):
    assert "समाचार सार" in extract_text(render(make_digest(f"आग {text}"), "pdf"))
