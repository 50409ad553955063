"""The commands that shape an edition: subcommands of `stories`, and `mute` and `unmute`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from newsmerge.cli.history import print_saved_decisions
from newsmerge.cli.options import combine_options, open_desk, print_note, write_table
from newsmerge.cli.root import cli
from newsmerge.cli.stories import stories

if TYPE_CHECKING:
    from newsmerge.services.layout import Length

_story_argument = click.argument("story_id", type=int, metavar="ID")
_stories_argument = click.argument("story_ids", nargs=-1, required=True, type=int, metavar="ID...")
_mute_options = combine_options(
    click.option("--outlet", "outlets", multiple=True, metavar="NAME", help="An outlet."),
    click.option(
        "--section", "sections", multiple=True, metavar="NAME", help="A section, such as sport."
    ),
)


def _save_for_each(method_name: str, story_ids: Sequence[int]) -> None:
    """Call a method of `Desk.layout` for each story, in one transaction."""
    desk = open_desk()
    desk.cluster_pending_articles()
    with desk.storage.write():
        decisions = list(map(getattr(desk.layout, method_name), story_ids))
    print_saved_decisions(*decisions)


@stories.command("hide")
@_stories_argument
def hide_stories(story_ids: Sequence[int]) -> None:
    """Leave stories out of every digest.

    \b
    Example:
      newsmerge stories hide 12 31
    """
    _save_for_each("hide", story_ids)


@stories.command("unhide")
@_stories_argument
def unhide_stories(story_ids: Sequence[int]) -> None:
    """Let hidden stories appear again.

    \b
    Example:
      newsmerge stories unhide 12
    """
    _save_for_each("unhide", story_ids)


@stories.command("pin")
@_stories_argument
def pin_stories(story_ids: Sequence[int]) -> None:
    """Put stories first, in this order, each with a brief.

    \b
    Example:
      newsmerge stories pin 12 31
    """
    _save_for_each("pin", story_ids[::-1])


@stories.command("unpin")
@_stories_argument
def unpin_stories(story_ids: Sequence[int]) -> None:
    """Return pinned stories to their rank.

    \b
    Example:
      newsmerge stories unpin 12
    """
    _save_for_each("unpin", story_ids)


@stories.command("order")
@_stories_argument
def order_stories(story_ids: Sequence[int]) -> None:
    """Rearrange stories among the positions that they hold.

    \b
    Example:
      newsmerge stories order 31 12 7
    """
    print_saved_decisions(open_desk().layout.order(*story_ids))


@stories.command("summary")
@_story_argument
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option("--remove", is_flag=True, help="Return to the story's brief.")
def set_summary(story_id: int, words: Sequence[str], remove: bool) -> None:
    """Print your own labelled summary instead of the brief.

    \b
    Example:
      newsmerge stories summary 12 "पुल सोमवार से खुलेगा।"
      newsmerge stories summary 12 --remove
    """
    if bool(words) == remove:
        raise click.UsageError("Give either the summary's text or --remove.")
    print_saved_decisions(
        open_desk().layout.set_summary(story_id, None if remove else " ".join(words))
    )


@stories.command("length")
@_story_argument
@click.argument("length", metavar="WORDS|brief|headline|auto")
def set_length(story_id: int, length: str) -> None:
    """Set a story's word limit, or list it as a headline.

    \b
    Example:
      newsmerge stories length 12 40
      newsmerge stories length 31 headline
    """
    named: dict[str, Length] = {"brief": "brief", "headline": "headline", "auto": None}
    if length not in named and not (length.isdecimal() and len(length) < 10):
        raise click.UsageError(f"A length is a number, brief, headline or auto, not {length!r}.")
    value = named[length] if length in named else int(length)
    print_saved_decisions(open_desk().layout.set_length(story_id, value))


def _save_mutes(method_name: str, outlets: Sequence[str], sections: Sequence[str]) -> None:
    desk = open_desk()
    method = getattr(desk.layout, method_name)
    with desk.storage.write():
        decisions = [method(outlet=name) for name in outlets]
        decisions += [method(section=name) for name in sections]
    print_saved_decisions(*decisions)


@cli.command("mute")
@_mute_options
def mute_names(outlets: Sequence[str], sections: Sequence[str]) -> None:
    """Leave outlets or sections out of digests, or list those.

    \b
    Example:
      newsmerge mute --section entertainment --outlet "नगर संदेश"
      newsmerge mute
    """
    if outlets or sections:
        _save_mutes("mute", outlets, sections)
        return
    mutes = open_desk().layout.get_mutes()
    rows = [{"kind": "outlet", "name": name} for name in sorted(mutes.outlets)]
    rows += [{"kind": "section", "name": name} for name in sorted(mutes.sections)]
    write_table(rows, ["kind", "name"], "table", None)
    if not rows:
        print_note("Nothing is muted.")


@cli.command("unmute")
@_mute_options
def unmute_names(outlets: Sequence[str], sections: Sequence[str]) -> None:
    """Let muted outlets or sections appear again.

    \b
    Example:
      newsmerge unmute --section entertainment
    """
    if not (outlets or sections):
        raise click.UsageError("Give --outlet or --section.")
    _save_mutes("unmute", outlets, sections)
