"""Single grammatical words that annotators test for, in normalised form."""

ERGATIVE = "ने"
"""Marks the agent of a completed transitive verb."""
OBJECT_MARKER = "को"
FROM = "से"
IN = "में"
ON = "पर"
UNTIL = "तक"
FOR = "लिए"
AFTER = "बाद"
BEFORE = "पहले"
OF_DIRECT = "का"
OF_OBLIQUE = "के"
OF_FEMININE = "की"
GENITIVES = frozenset([OF_DIRECT, OF_OBLIQUE, OF_FEMININE])

THAT = "कि"
"""Introduces reported speech."""
SO_THAT = "ताकि"
AND = "और"
ALSO = "भी"
NOT = "नहीं"
NOW = "अब"

OBLIQUE_INFINITIVE_ENDING = "ने"
NON_FINITE_ENDINGS = ("ने", "ना", "कर")
PRESENT_AUXILIARIES = frozenset(["है", "हैं"])
PAST_AUXILIARIES = frozenset(["था", "थी", "थे", "थीं"])
FINITE_AUXILIARIES = PRESENT_AUXILIARIES | PAST_AUXILIARIES

AGENT_MARKERS = frozenset([ERGATIVE, "द्वारा"])
DO, BECOME, WANT = "कर", "हो", "चाह"
"""Verb roots."""
PLURAL_ENDINGS = ("ों", "ओं", "ें", "एं", "यां")
