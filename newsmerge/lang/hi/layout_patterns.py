"""Hindi patterns and single tokens that segmentation rules refer to."""

import re

AGENCY_INPUT = "इनपुट"
AS_FOLLOWS = "प्रकार"
BUT = "लेकिन"
CLICK = "क्लिक"
COPULA = "है"
DISTRICT = "जिला"
DISTRICT_OBLIQUE = "जिले"
FROM = "से"
FULL_STORY = "पूरी"
REPORT = "रिपोर्ट"
WEATHER_LABEL = re.compile(r"का मौसम[^:]*\d")
"""A search phrase with a date, as in "बिहार में आज का मौसम (21 Apr 2026)"."""
INITIAL_I, INITIAL_P = "आई", "पी"
"""Initials that are also verbs."""
MODALS = ("सकता", "सकती")
TITLE_TOKENS = ("डा", "प्रो")
TITLES_WITH_DANDA = ("डॉ।", "प्रो।")
AMBIGUOUS_VERB_ENDINGS = (" की।", " की.")
LINKING_SUFFIXES = ("कि", "ते", "ने", "कर", "हुए")
"""Suffixes of participles and conjunctions, which connect a phrase to the next words."""
VERBS_WITH_FULL_STOP = (" है.", " हैं.", " था.", " थी.", " थे.", " गया.", " गई.", "ेगा.", "ेगी.")
SPEECH_INTRODUCTION = re.compile(r"(?:^|[,:।.?!–—-]|कि|कहा|पूछा|लिखा|बोले|बोलीं)\s*$")
VERB_SUFFIX = re.compile("[ाीेैोंँएईआ]$")
SYLLABLE = re.compile("(?:[क-ह]़?्)*[अ-ह]़?[ा-ौ]?[ँं]?|[A-Za-z]")
TRAILING_MEASUREMENT = re.compile(
    r"\d ?(?:°\s?[CF]?|℃|%|डिग्री(?: सेल्सियस)?|मिमी|एमएम|mm|रुपये|बजे)?\W{0,3}$"
)
CAPTION_PARTICIPLE = re.compile(
    r"[^ ](?:ते|ती) (?!ह[ैीु]|थ[ेी]|रह|जा|समय)|(?:^| )(?:मौजूद|उपस्थित|खड़[ेी]|बैठे) "
)
IMAGE_CREDIT = re.compile(
    r"(?:[(\[,।|–—-] ?|^)(?:फ़?ोटो|फ़ोटो|तस्वीर|चित्र|इमेज|photo(?:graph)?|image|pic) ?[:ः/)–—-]"
    r"|\([^()]{0,30}(?:फ़?ोटो|तस्वीर|photo|image|ETV Bharat|ANI|PTI|IANS|Getty)[^()]{0,30}\)\W*$",
    re.IGNORECASE,
)
SOURCE_URL = re.compile(r"(?:(?:स्रोत|सोर्स|[Ss]ource) ?: ?)?(?:https?://|www\.)\S+$")
PAGE_MARKUP = re.compile(r'\{"|<\w+[ >]|Home ?[/›»>]|होम ?[/›»>]|हिंदी न्यूज़?[क-ह]|©|Copyright')
RELATED_TO = ("जुडी", "संबंधित")
_READ = "प(?:ढ\u093c?|\u095d)(?:ें|े|िए|िये)"
TEASER_MARKER = re.compile(f"(?:यह|ये|इसे) (?:खबर(?:ें)? (?:भी )?|भी ){_READ}")
INLINE_LINK_MARKER = re.compile(
    f" (?<![।.?!|] )(?:यह|ये|इसे|इन्हें) (?:खबर(?:ें)? )?भी {_READ}(?= ?[:：ः…–—-]|\\.\\.)"
)
"""A link marker that follows text with no sentence-final punctuation."""
ALSO_READ = " भी प"
"""A substring of every `INLINE_LINK_MARKER` match."""
LOST_GLYPH = re.compile(
    r"[(\ue000-\uf8ff\ufffd]"  # A pattern that starts with one character class is searched faster.
    r"(?:(?<=\()cid:\d+\)|(?<=[\u0900-\u0963][^(])(?=[\u0900-\u0963]))"
)
"""A PDF extractor's code for a glyph, or a private-use or replacement character inside a word."""
