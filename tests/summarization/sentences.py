"""Sentences of one small story, shared by the tests of the full merge."""

FIRE = "देवगढ़ की अनाज मंडी में रविवार रात भीषण आग लग गई।"
FIRE_REWORDED = "रविवार रात देवगढ़ की अनाज मंडी में भीषण आग लगी।"
FIRE_WITH_CAUSE = "देवगढ़ की अनाज मंडी में रविवार रात शॉर्ट सर्किट से भीषण आग लग गई।"
ENGINES = "दमकल की छह गाड़ियों ने चार घंटे में लपटों पर काबू पाया।"
TRADERS = "व्यापारियों ने प्रशासन से मुआवजे की मांग की है।"


def get_texts(story):
    return [sentence.text for sentence in story.sentences]


def find_sentence(story, phrase):
    return next(sentence for sentence in story.sentences if phrase in sentence.text)


def get_preceding_context(story, phrase):
    """Return the label of the sentence with `phrase`, after the text of the sentence before."""
    sentence = find_sentence(story, phrase)
    previous_texts = get_texts(story)[: story.sentences.index(sentence)][-1:]
    return " ".join([*previous_texts, sentence.context or ""])
