"""Helpers and sentences that the annotators' tests share."""

from datetime import datetime
from zoneinfo import ZoneInfo

from newsmerge.lang.base import load_language
from newsmerge.model import Article
from newsmerge.nlp.document import Document

ZONE = ZoneInfo("Asia/Kolkata")
MONDAY = datetime(2025, 3, 3, 10, tzinfo=ZONE)
MAYOR = "महापौर सुनीता राव"
STATEMENT = f"{MAYOR} ने कहा कि पाइपलाइन जून तक बिछ जाएगी।"
PRONOUN_STATEMENT = "उन्होंने कहा कि टैंकर भी बढ़ाए जाएंगे।"


def build_document(text, title=None, published=MONDAY, language=None):
    return Document(Article(text, title, published=published), language or load_language(), ZONE)


def annotate_text(text, **arguments):
    sentences = build_document(text, **arguments).sentences
    return [sentence for sentence in sentences if sentence.is_statement]


def annotate_last(text, **arguments):
    return annotate_text(text, **arguments)[-1]
