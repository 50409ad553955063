"""For any sequence of arrivals, edits and repeats, each article is exported once, up to date."""

import shutil
import tempfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from hypothesis import Phase, settings, strategies
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from newsmerge import Article, Desk
from newsmerge.services.ingest import store_articles
from newsmerge.services.inputs import read_inputs

TEMPLATES = [
    ("गोदाम में आग", "सांगानेर के कपड़ा गोदाम में आग लगी। दमकल की {} गाड़ियां पहुंचीं।"),
    ("कबड्डी टीम जीती", "बालिका कबड्डी टीम फाइनल जीती। विपक्षी दल {} अंकों से हारा।"),
    ("पुल को मंजूरी", "बनास नदी पर पुल बनेगा। सरकार ने {} करोड़ रुपये मंजूर किए।"),
    ("सरसों की आवक बढ़ी", "मंडी में सरसों की आवक बढ़ी। किसान {} बोरियां लेकर आए।"),
    ("पुस्तक मेला शुरू", "टाउन हॉल में पुस्तक मेला लगा। प्रकाशकों ने {} स्टॉल सजाए।"),
]
PATHS = ["epaper/page-3", "khabar", "news/104471"]
INDEXES = strategies.integers(0, 20)


class ArticleStateMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.directory = Path(tempfile.mkdtemp())
        self.desk = Desk(self.directory / "news.db")
        self.clock = datetime(2025, 3, 4, tzinfo=UTC)
        self.latest = []
        self.history = []
        self.removed_titles = set()
        self.pending = []

    def teardown(self):
        self.desk.close()
        shutil.rmtree(self.directory)

    def publish(self, index, article, is_batched):
        self.clock += timedelta(minutes=10)
        article = replace(article, published=self.clock)
        self.latest[index : index + 1] = [article]
        self.history.append(article)
        self.deliver(article, is_batched)

    def deliver(self, article, is_batched):
        self.pending.append(article)
        if not is_batched:
            items = read_inputs(self.pending, UTC)
            store_articles(self.desk.storage, self.desk.settings, items, jobs=1)
            self.pending = []

    @precondition(lambda self: len(self.latest) < len(TEMPLATES))
    @rule(
        path=strategies.sampled_from(PATHS),
        has_guid=strategies.booleans(),
        is_batched=strategies.booleans(),
    )
    def add_article(self, path, has_guid, is_batched):
        index = len(self.latest)
        title, template = TEMPLATES[index]
        guid = f"item-{index}" if has_guid else None
        url = f"https://sandesh.example/{path}"
        self.publish(index, Article(template.format(1), title, "संदेश", url, guid=guid), is_batched)

    @precondition(lambda self: self.latest)
    @rule(index=INDEXES, value=strategies.integers(0, 3), is_batched=strategies.booleans())
    def edit_article(self, index, value, is_batched):
        """Change a number, possibly back to an earlier one. 0 deletes its sentence."""
        index %= len(self.latest)
        text = TEMPLATES[index][1].format(value)
        text = text if value else text[: text.index("।") + 1]
        self.publish(index, replace(self.latest[index], text=text), is_batched)

    @precondition(lambda self: self.history)
    @rule(index=INDEXES, is_batched=strategies.booleans())
    def repeat_version(self, index, is_batched):
        self.deliver(self.history[index % len(self.history)], is_batched)

    @precondition(lambda self: self.latest)
    @rule(index=INDEXES, suffix=strategies.sampled_from(["… [+99 chars]", "\nसदस्यता लें।"]))
    def send_excerpt(self, index, suffix):
        article = self.latest[index % len(self.latest)]
        self.deliver(replace(article, text=article.text[:14] + suffix), is_batched=False)

    @precondition(lambda self: self.latest and not self.pending)
    @rule(index=INDEXES)
    def remove_article(self, index):
        if articles := list(self.desk.export()):
            (article,) = self.desk.articles.remove(articles[index % len(articles)].id)
            self.removed_titles.add(article.title)

    @invariant()
    def check_export(self):
        if self.latest and not self.pending:
            expected = [item for item in self.latest if item.title not in self.removed_titles]
            assert [item.text for item in self.desk.export()] == [item.text for item in expected]


TestArticleStateMachine = ArticleStateMachine.TestCase
TestArticleStateMachine.settings = settings(
    phases=[Phase.generate],
    max_examples=15,
    stateful_step_count=30,
    derandomize=True,
    deadline=None,
    database=None,
)
