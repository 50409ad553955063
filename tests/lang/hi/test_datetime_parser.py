from contextlib import suppress
from datetime import datetime, timedelta, timezone
from email.utils import format_datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge.errors import InputError
from newsmerge.lang.hi.datetime_parser import parse_date

INDIA = ZoneInfo("Asia/Kolkata")
MONTHS = "जनवरी फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितम्बर अक्तूबर नवंबर दिसम्बर"
DEVANAGARI = str.maketrans("0123456789", "०१२३४५६७८९")

TEXTS_BY_TIMESTAMP = {
    "2025-03-04 00:00": [
        "04-03-2025", "4/3/25", "4-3-25", "2025/03/04", "2025.3.4", "2025-3-4", "20250304",
        "04032025", "04 03 2025", "45720", "45720.0", "4th March, 2025", "March 4th 2025",
        "4 Mar '25", "04Mar2025", "04/Mar/2025", "2025 मार्च 4", "मंगलवार, 4 मार्च, 2025",
        "दिनांक : ०४/०३/२०२५", "4\xa0मार्च\xa02025", "नव भारत, 4 मार्च 2025", "04 / 03 / 2025",
        "4 मार्च 2025 रात 12 बजे", "4/3/2025 12:00:00 AM", "Mon, 03 Mar 2025 24:00:00 +0530",
        "Tuesday, 4 March 2025 IST", "दि.04.03.2025", "4 मार्च 2025 (मंगलवार)", "4 मार्च 2025 ई.",
        "2025-03-04+05:30", "04/03/2025 00:00:00 +05:30",
    ],
    "2025-03-04 18:20": [
        "Tue, 04 Mar 2025 12:50:00 GMT", "Tue, 04 Mar 2025 12:50:00 -0000", "2025-03-04T12:50Z",
        "Tue, 04 Mar 2025 07:50:00 EST", "Tue, 4 Mar 25 18:20 +530", "2025-03-04T18:20:00+5:30",
        "2025-03-04 18:20:00 +0530 IST", "2025-03-04T18:20:00IST", "2025-03-04T12:50:00.000Z",
        "Tue Mar 04 2025 18:20:00 GMT+0530 (India Standard Time)", "Tue Mar 4 18:20:00 IST 2025",
        "Tue Mar 04 12:50:00 +0000 2025", "2025-03-04 12:50:00 UTC", "04/03/2025 6:20 p.m.",
        "04.03.2025 18.20", "4 Mar 2025, 6.20pm", "6:20 PM, 4 March 2025", "18:20 - 4 Mar 2025",
        "March 4, 2025 | 06:20 PM IST", "March 4, 2025 at 6:20\u202fPM", "4 Mar 2025 1820 hrs",
        "4 मार्च 2025 सायं 6.20 बजे", "4 मार्च 2025 को शाम 6 बजकर 20 मिनट पर", "1741092600",
        "1741092600000", "20250304T125000Z", "20250304182000", "मंगल, 04 मार्च 2025 18:20:00 +0530",
        "Published: 4 Mar 2025 6:20 PM | Updated: 5 Mar 2025 9:00 AM",
        "4 मार्च 2025, 6:20 अपराह्\u200dन",
        "अंतिम अपडेट: 4 मार्च 2025, 18:20 भारतीय समयानुसार", "4 मार्च 2025, ६:२० पीएम",
        "Last Updated:March 04, 2025, 18:20 IST", "2025-03-04 06:20 PM",
        "04-Mar-2025 18:20:00 UTC+5:30",
        "Tue, 04 Mar 2025 18:20:00 PM +0530", "2025-03-04T18:20:00 05:30", "2025-03-04 18.20",
        "Tue, 04 Mar 2025 18:20:00 Asia/Kolkata", "Tue, 04 Mar 2025 18:20:00 +0530 GMT",
        "2025-03-04T12:50:00Z[UTC]", "Tue, 04 Mar 2025 18:20:00 GMT + 5:30",
        "04/Mar/2025:18:20:00 +0530",
        "Tue, 04 Mar 2025 13:50:00 Europe/Paris", "4 मार्च 2025, शाम 6ः20 बजे", "04-03-2025-18:20",
    ],
    "2025-03-04 00:30": ["4 मार्च 2025, रात 12:30 बजे", "4 Mar 2025 12:30 AM"],
    "2025-03-04 01:30": ["4 मार्च 2025, देर रात 1:30 बजे", "4 मार्च 2025 तड़के डेढ़ बजे"],
    "2025-03-04 09:00": ["4 मार्च 2025, सुबह 9 बजे", "4 Mar 2025 9am", "4 मार्च 2025 प्रात: नौ बजे"],
    "2025-03-04 11:45": ["4 मार्च 2025, दोपहर 11:45", "4 मार्च 2025 दोपहर पौने 12 बजे"],
    "2025-03-04 12:30": ["4 मार्च 2025, दोपहर 12:30 बजे", "4 मार्च 2025 दोपहर साढ़े बारह बजे"],
    "2025-03-04 14:00": ["4 मार्च 2025, दोपहर बाद 2 बजे", "4 मार्च 2025 दिन में 2 बजे"],
    "2025-03-04 21:40": ["4 मार्च 2025, रात 9:40 बजे", "4 मार्च 2025, रात्रि 21:40"],
    "2025-03-25 00:00": ["03/25/2025"],
    "2024-09-09 00:00": ["9 Sept. 2024", "9 सित॰ 2024", "9 सितंबर 2024"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"), [(t, r) for r, texts in TEXTS_BY_TIMESTAMP.items() for t in texts]
)
def test_parse_date_formats(text, expected):
    assert parse_date(text, INDIA) == datetime.fromisoformat(expected).replace(tzinfo=INDIA)


@pytest.mark.parametrize(
    "text",
    [
        "", "आज", "कल", "2 घंटे पहले", "4 मार्च", "मार्च 2025", "2025", "18:20", "31/02/2025",
        "13/13/2025",
        "4 मार्च 2025 25:00", "4 Mar 2025 09:75", "4 Mar 2025 09:15 XYZ", "0000-00-00 00:00:00",
        "0001-01-01T00:00:00Z", "Thu, 01 Jan 1970 05:30:00 +0530", "4-5 मार्च 2025", "########",
        "4 Mar 2025 09:15 +9900", "9" * 5000, "4 Mar 2025 09:15 Mars/Olympus",
    ],
)  # fmt: skip
def test_parse_date_rejects_invalid_text(text):
    with pytest.raises(InputError, match="cannot read the date"):
        parse_date(text, INDIA)


def test_parse_date_ist_and_default_zone():
    dubai = ZoneInfo("Asia/Dubai")
    assert parse_date("4 Mar 2025 09:15 IST", dubai).utcoffset() == timedelta(hours=5.5)
    assert parse_date("4 Mar 2025 09:15", dubai).utcoffset() == timedelta(hours=4)


property_settings = settings(derandomize=True, deadline=None, max_examples=150)
timestamps = st.datetimes(datetime(1971, 1, 1), datetime(2068, 12, 31)).map(
    lambda timestamp: timestamp.replace(second=0, microsecond=0, tzinfo=INDIA)
)


@property_settings
@given(timestamps, st.integers(-48, 56))
def test_standard_formats_keep_offset(timestamp, quarters):
    timestamp = timestamp.astimezone(timezone(timedelta(minutes=15 * quarters)))
    for text in (timestamp.isoformat(), format_datetime(timestamp)):
        parsed = parse_date(text, INDIA)
        assert (parsed, parsed.utcoffset()) == (timestamp, timestamp.utcoffset())


@property_settings
@given(
    timestamps,
    st.sampled_from(["%d/%m/%Y", "%d-%m-%y", "%d.%m.%Y", "%d-%b-%y", "%A, %B %d, %Y", "%Y/%m/%d"]),
    st.sampled_from([" %H:%M", ", %I:%M %p IST", " %H:%M:%S +05:30", " at %I.%M%p"]),
)
def test_date_and_time_format_combinations(timestamp, day, time):
    assert parse_date(timestamp.strftime(day + time), INDIA) == timestamp


@property_settings
@given(timestamps, st.booleans())
def test_hindi_round_trip(timestamp, own_digits):
    period = ("रात", "सुबह", "सुबह", "दोपहर", "शाम", "रात")[timestamp.hour // 4]
    month = MONTHS.split()[timestamp.month - 1]
    text = f"{timestamp.day} {month} {timestamp.year}, {period} {timestamp:%I:%M} बजे"
    assert parse_date(text.translate(DEVANAGARI) if own_digits else text, INDIA) == timestamp


@property_settings
@given(
    st.lists(st.sampled_from([*"0129:-/.+ TZ४²٣", "2025", "मार्च", "pm", "बजे", "04/03/25"]))
    | st.text()
)
def test_arbitrary_text_parses_or_raises_input_error(parts):
    with suppress(InputError):
        assert parse_date("".join(parts), INDIA).utcoffset() is not None
