from newsmerge.model import Article
from newsmerge.nlp.boilerplate.repeated_lines import hash_article_lines, learn_boilerplate
from newsmerge.nlp.layout.segmentation import BoilerplateRules, segment_article

NEWS = {
    "पुल खुला": "मंत्री ने नदी पर बने नए पुल का उद्घाटन किया।",
    "गेहूं महंगा": "मंडी में गेहूं का भाव दो सौ रुपये बढ़ गया।",
    "स्कूल बंद": "ठंड के कारण सभी स्कूल सोमवार तक बंद रहेंगे।",
    "हॉकी टीम जीती": "जिले की हॉकी टीम ने फाइनल में जीत दर्ज की।",
    "बिजली कटौती": "रविवार को छह घंटे बिजली बंद रहेगी।",
}
MOTTO = "सच के साथ हर कदम पर गांव से शहर तक खड़ा है।"
STOCK = "पुलिस ने मामला दर्ज कर लिया है और जांच की जा रही है।"


def build_articles(ending, source="नगर संदेश", separator="\n"):
    return [Article(text + separator + ending, title, source) for title, text in NEWS.items()]


def get_body_texts(article, articles):
    rules = BoilerplateRules(frozenset(learn_boilerplate(map(hash_article_lines, articles))))
    return [segment.text for segment in segment_article(article, rules) if segment.kind == "body"]


def test_repeated_line_learned_per_outlet():
    articles = build_articles(MOTTO)
    assert MOTTO in get_body_texts(articles[0], articles[:2])
    assert get_body_texts(articles[0], articles) == [NEWS["पुल खुला"]]
    assert MOTTO in get_body_texts(build_articles(MOTTO, "जन दर्पण")[0], articles)


def test_repeated_last_sentence_learned():
    articles = build_articles(MOTTO, separator=" ")
    assert get_body_texts(articles[0], articles) == [NEWS["पुल खुला"]]


def test_related_articles_not_counted():
    fact = "घायलों को जिला अस्पताल भेजा गया है।"
    updates = [
        Article(f"हादसे में {n} लोग मारे गए।\n{fact}", f"देवगढ़ बस हादसा, {n} मरे", "नगर संदेश")
        for n in range(3, 12)
    ]
    assert not learn_boilerplate(map(hash_article_lines, updates + updates))


def test_shared_opening_not_counted():
    text = "देवगढ़ में सोमवार सुबह यात्रियों से भरी बस पलटने से बड़ा हादसा हुआ और चालक भाग गया।\n" + STOCK
    titles = ["बस पलटी", "देवगढ़ शोक में", "चालक फरार", "हादसा कैसे हुआ", "यात्रियों की आपबीती"]
    assert not learn_boilerplate(
        hash_article_lines(Article(text, title, "नगर संदेश")) for title in titles
    )


def test_wire_sentence_not_learned():
    articles = [
        a for source in ("नगर संदेश", "जन दर्पण", "प्रभात वाणी") for a in build_articles(STOCK, source)
    ]
    assert STOCK in get_body_texts(articles[0], articles)


def test_infrequent_news_sentence_kept():
    others = [Article(f"वार्ड {n} में सड़क बनी।", f"वार्ड {n}", "नगर संदेश") for n in range(40)]
    articles = build_articles(STOCK) + others
    assert STOCK in get_body_texts(articles[0], articles)


def test_articles_without_source_ignored():
    assert not learn_boilerplate(map(hash_article_lines, build_articles(MOTTO, source=None)))


def test_hashes_fit_int64_and_ignore_order():
    records = [
        hash_article_lines(article)
        for article in [*build_articles(MOTTO), Article(""), Article("\ud800")]
    ]
    learned = learn_boilerplate(records)
    assert learned == learn_boilerplate(records[::-1])
    assert learned and all(0 <= value < 2**63 for value in learned)
