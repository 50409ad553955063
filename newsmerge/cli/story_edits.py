"""The subcommands of `stories` that correct them."""

from pathlib import Path

import click

from newsmerge.cli.edit import story_argument
from newsmerge.cli.history import print_saved_decisions
from newsmerge.cli.options import open_desk, print_note, table_options, write_table
from newsmerge.cli.stories import stories

_ARTICLE_ID = click.IntRange(1, 2**63 - 1)


@stories.command("merge")
@click.argument("ids", nargs=-1, required=True, type=int, metavar="ID ID...")
def merge_stories(ids: tuple[int, ...]) -> None:
    """Make stories one. The other ids lead to the oldest from then on.

    \b
    Example:
      newsmerge stories merge 12 31
    """
    if len(ids) < 2:
        raise click.UsageError("Name at least two stories.")
    print_saved_decisions(open_desk().editor.merge_stories(*ids))


@stories.command("split")
@story_argument
@click.argument("articles", nargs=-1, type=_ARTICLE_ID, metavar="[ARTICLE]...")
@table_options
def split_story(story: int, articles: tuple[int, ...], format: str, output: Path | None) -> None:
    """Make some of a story's articles a story of their own.

    With no ARTICLE, the story's articles are listed with their ids.

    \b
    Example:
      newsmerge stories split 12
      newsmerge stories split 12 40 41
    """
    desk = open_desk()
    if articles:
        print_saved_decisions(desk.editor.split_story(story, articles))
        return
    zone = desk.zone
    rows = [
        {
            "article": article.id,
            "published": article.published and article.published.astimezone(zone),
            "source": article.source,
            "title": article.title,
        }
        for article in desk.editor.articles(story)
    ]
    write_table(rows, ["article", "published", "source", "title"], format, output)
    print_note(f"Nothing was split. Name the articles: newsmerge stories split {story} ARTICLE...")


@stories.command("move")
@click.argument("articles", nargs=-1, required=True, type=_ARTICLE_ID, metavar="ARTICLE...")
@click.option("--to", "story", type=int, required=True, metavar="ID", help="The story to join.")
def move_articles(articles: tuple[int, ...], story: int) -> None:
    """Move articles to another story.

    \b
    Example:
      newsmerge stories move 40 41 --to 12
    """
    print_saved_decisions(open_desk().editor.move_articles(articles, story))


@stories.command("rename")
@story_argument
@click.argument("title", nargs=-1, required=True)
def rename_story(story: int, title: tuple[str, ...]) -> None:
    """Give a story a title of your own.

    \b
    Example:
      newsmerge stories rename 12 "अल्मोड़ा बस हादसा"
    """
    print_saved_decisions(open_desk().editor.rename(story, " ".join(title)))


@stories.command("section")
@story_argument
@click.argument("section")
def set_section(story: int, section: str) -> None:
    """Put a story in another section, such as politics, crime or civic.

    \b
    Example:
      newsmerge stories section 12 courts
    """
    print_saved_decisions(open_desk().editor.set_section(story, section))
