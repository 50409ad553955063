"""Story ids that stay stable while articles are clustered and reclustered."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import count


class StoryIdMap:
    """Pending assignments of articles to stories. A new story has a negative, provisional id."""

    def __init__(self) -> None:
        self._assignments: dict[int, int] = {}
        self._redirects: dict[int, int] = {}
        self._provisional_ids = count(-1, -1)

    def resolve_id(self, story: int) -> int:
        while story in self._redirects:
            story = self._redirects[story]
        return story

    def get_story_id(self, article: int, stored_story: int) -> int:
        return self.resolve_id(self._assignments.get(article, stored_story))

    def get_assignments(self) -> dict[int, int]:
        return {article: self.resolve_id(story) for article, story in self._assignments.items()}

    def get_redirects(self) -> dict[int, int]:
        """Return the target of each stored id that was merged into another story."""
        return {story: self.resolve_id(story) for story in self._redirects if story > 0}

    def merge_stories(self, stories: Collection[int], articles: Iterable[int]) -> None:
        """Make `stories` and `articles` one story, under the oldest id among them."""
        target = min(stories, key=lambda story: (story < 0, abs(story)), default=0)
        target = target or next(self._provisional_ids)
        self._redirects.update((story, target) for story in stories if story != target)
        self._assignments.update(dict.fromkeys(articles, target))

    def reassign_empty_story_ids(self, former_stories: Mapping[int, int]) -> None:
        """Pass the id of each emptied story to the story that received most of its articles.

        `former_stories` maps each article of an emptied story to that story.
        """
        overlaps = Counter(
            (story, self.get_story_id(article, 0)) for article, story in former_stories.items()
        )
        reassigned = set()
        for story, successor in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
            if story not in reassigned:
                reassigned.add(story)
                if (successor := self.resolve_id(successor)) < 0:
                    self._redirects[successor] = story
                else:
                    self._redirects[story] = successor

    def get_provisional_ids(self) -> list[int]:
        """Return the stories that need a new id, in order of creation."""
        return sorted({id_ for id_ in self.get_assignments().values() if id_ < 0}, reverse=True)

    def assign_ids(self, ids: Mapping[int, int]) -> None:
        self._redirects.update(ids)
