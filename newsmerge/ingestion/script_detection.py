"""Detect whether a text is Hindi, and diagnose encoding damage."""

import re
from functools import cache

from newsmerge.lang.word_lists import load_entries

_SAMPLE_LENGTH = 3000
_DEVANAGARI_RUN = re.compile("[\u0900-\u0963\u0970-\u097f]+")
_OTHER_SCRIPT_RUN = re.compile("[A-Za-z\u0600-\u06ff\u0980-\u0dff]+")
_DEVANAGARI_PHRASE = re.compile("(?:[\u0900-\u097f]{1,20} ){5}")
_QUESTION_MARK_RUN = re.compile(r"\?{2,}")
_URL = re.compile(r"https?://\S+")
# के, है, में, की, को, से, ने, और, का, पर, कि, था as Kruti Dev, DevLys and Chanakya store them.
_LEGACY_FONT_WORDS = frozenset((
    "ds", "gS", "gSA", "gSa", "gSaA", "esa", "dh", "dks", "ls", "us", "vkSj", "dk", "ij", "fd",
    "Fkk", "FkkA", "fy,", "x;k", "x;kA", "fd;k", "fd;kA", ",d", "Hkh", "ugha", "·Ô¤", "·¤è", "·¤æð",
    "·¤ô", "·¤æ", "×ð´", "ãñ", "ãñÐ", "Ùð", "âð", "¥æñÚU", "¥õÚU", "ÂÚU",
))  # fmt: skip
_LATIN_PHRASE = re.compile(r"[!-\xff](?<![!-\xff]{2})[!-\xff]*+(?: [!-\xff]++){3,}")
_RELATED_LANGUAGES = ("Marathi", "Nepali")
_MIN_MARKER_COUNT = 2


@cache
def _load_markers(section: str) -> tuple[str, ...]:
    return tuple(load_entries("language_markers", section))


def detect_related_language(text: str) -> str | None:
    """Return "Marathi" or "Nepali" if `text` is in that language, which shares Hindi's script."""
    sample = text[:_SAMPLE_LENGTH]
    if sample.count(" में ") + sample.count(" है") > len(sample) / 300:
        return None
    words = _DEVANAGARI_RUN.findall(sample)
    hindi_count = sum(word in _load_markers("Hindi") for word in words)
    if hindi_count > len(words) / 10:
        return None
    counts = {
        language: sum(
            word in _load_markers(language)
            or word[1:].endswith(_load_markers(f"{language} endings"))
            for word in words
        )
        for language in _RELATED_LANGUAGES
    }
    language = max(counts, key=counts.__getitem__)
    min_count = max(_MIN_MARKER_COUNT + 3 * hindi_count, len(words) / 10)
    return language if counts[language] >= min_count else None


def is_hindi(text: str) -> bool:
    """Return True if over a quarter of the letters are Devanagari, and not another language."""
    sample = _URL.sub("", text[:_SAMPLE_LENGTH])
    devanagari_count = sum(map(len, _DEVANAGARI_RUN.findall(sample)))
    other_count = sum(map(len, _OTHER_SCRIPT_RUN.findall(sample)))
    return 3 * devanagari_count > other_count and not detect_related_language(sample)


def _is_legacy_font(words: list[str], devanagari_word_count: int = 0) -> bool:
    legacy_words = [word for word in words if word in _LEGACY_FONT_WORDS]
    min_count = max(devanagari_word_count, len(words) / 12)
    return len(set(legacy_words)) > 1 and len(legacy_words) > min_count


def find_legacy_font_passage(text: str) -> str | None:
    """Return the first passage of an otherwise readable text that is in a legacy font."""
    passages = _LATIN_PHRASE.findall(text) if "S" in text or "k" in text or "¤" in text else ()
    return next((passage for passage in passages if _is_legacy_font(passage.split())), None)


def diagnose_encoding_damage(text: str) -> str | None:
    """Return the cause and the remedy if `text` was Hindi and is no longer readable."""
    if _DEVANAGARI_PHRASE.search(text, 0, 300):
        return None
    sample = text[:_SAMPLE_LENGTH]
    words = sample.split()
    devanagari_count = len(_DEVANAGARI_RUN.findall(sample))
    if len(_QUESTION_MARK_RUN.findall(sample)) > max(devanagari_count, len(words) / 3):
        return (
            "the Hindi became question marks (????) when it was saved in an ANSI encoding; "
            "save the original again as UTF-8 (in Excel: CSV UTF-8, or .xlsx)"
        )
    if sample.count("à¤") + sample.count("‡§") > max(devanagari_count, 2):
        return (
            "the Hindi is garbled (à¤...): UTF-8 was opened as a Western encoding and saved again; "
            "use the original file, or import it as UTF-8"
        )
    if sample.count("\ufffd") + sample.count("\0") > max(devanagari_count, len(sample) / 8):
        return "the text is not in UTF-8; save it again as UTF-8"
    if _is_legacy_font(words, devanagari_count):
        return (
            "the Hindi is typed in a legacy font such as Kruti Dev or Chanakya, which stores Latin "
            "letters; convert it to Unicode with a font converter"
        )
    return None
