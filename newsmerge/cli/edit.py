"""`edit` with its subcommands, and `furniture`."""

from pathlib import Path
from typing import Any

import click

from newsmerge.cli.digest import describe_empty_selection
from newsmerge.cli.history import print_saved_decisions
from newsmerge.cli.options import (
    describe_empty_database,
    edition_filter_options,
    format_count,
    open_desk,
    print_note,
    table_options,
    write_table,
)
from newsmerge.cli.review import brief_options
from newsmerge.cli.root import cli

story_argument = click.argument("story", metavar="ID", type=int)


def _parse_selector(text: str) -> int | str:
    return int(text) if text.isdecimal() and len(text) < 9 else text


class _EditGroup(click.Group):
    """Runs `walk` for `edit ID`, and `edition` for `edit --new` and the other filters."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, *ctx.help_option_names):
            names = [argument.partition("=")[0] for argument in args if argument.startswith("-")]
            if set(names) - {"--words", *ctx.help_option_names}:
                args = ["edition", *args]
            elif names or args[0].isdecimal():
                args = ["walk", *args]
        return super().parse_args(ctx, args)


@cli.group(cls=_EditGroup, subcommand_metavar="--new | ID | COMMAND ID [ARGS]...")
def edit() -> None:
    """Edit the coming edition, or one story.

    `edit --new` and `edit ID` take keys. Each subcommand makes one change.

    A SENTENCE is its number in `edit list`, or some of its words.

    \b
    Example:
      newsmerge edit --new
      newsmerge edit 12
      newsmerge edit drop 12 4
    """


@edit.command("edition")
@edition_filter_options
@brief_options
def edit_edition(**arguments: Any) -> None:
    """Go through a digest story by story. `edit --new` does the same.

    The keys are k (keep), x (hide), s (shorten), + (lengthen), h (another headline), a (another
    brief), t (own title), w (own summary), p (pin), m (move), e (the sentences), b (back),
    g (go to), l (list), u (undo) and q (quit). No edition is recorded: `digest` with the same
    options then prints what was shown.

    \b
    Example:
      newsmerge edit edition --new
      newsmerge edit --new --watchlist बाढ़
    """
    from newsmerge.cli.interactive.edition_editor import EditionEditor

    desk = open_desk()
    if not desk.exists:
        print_note(f"Nothing to edit. {describe_empty_database(desk)}")
        return
    with desk.editor.open_edition(**arguments) as edition:
        screen = EditionEditor(desk, edition)
        if not screen.story_ids:
            print_note(describe_empty_selection(desk, arguments["new"]))
            return
        try:
            screen.run()
        finally:
            print_note(f"Saved {format_count(screen.undo_stack.decision_count, 'decision')}.")
    if arguments["new"]:
        print_note("To publish, run `newsmerge digest` with the same options, and -o or --send.")


@edit.command("walk")
@story_argument
@click.option("--words", type=click.IntRange(min=1), metavar="N", help="Edit the N-word brief.")
def edit_sentences(story: int, words: int | None) -> None:
    """Go through a story's sentences, one key for each action. `edit ID` does the same.

    \b
    Example:
      newsmerge edit walk 12 --words 100
    """
    from newsmerge.cli.interactive.sentence_editor import SentenceEditor
    from newsmerge.cli.interactive.terminal import Terminal

    desk, terminal = open_desk(), Terminal()
    screen = SentenceEditor(desk, terminal, desk.editor.open_story(story, words=words))
    try:
        with terminal.read_single_keys():
            screen.run()
    finally:
        print_note(f"Saved {format_count(screen.undo_stack.decision_count, 'decision')}.")


@edit.command("list")
@story_argument
@table_options
def list_sentences(story: int, format: str, output: Path | None) -> None:
    """Number the sentences of the full merge.

    \b
    Example:
      newsmerge edit list 12
    """
    merged = open_desk().show(story)
    outlets = {article.id: article.source for article in merged.articles}
    rows = [
        {"sentence": number, "article": s.article, "source": outlets[s.article], "text": s.text}
        for number, s in enumerate(merged.sentences, 1)
    ]
    write_table(rows, ["sentence", "article", "source", "text"], format, output)


@edit.command("drop")
@story_argument
@click.argument("sentences", nargs=-1, required=True, metavar="SENTENCE...")
def drop_sentences(story: int, sentences: tuple[str, ...]) -> None:
    """Leave sentences out of this story, in every outlet's wording.

    \b
    Example:
      newsmerge edit drop 12 4 9
      newsmerge edit drop 12 "जांच जारी है"
    """
    print_saved_decisions(*open_desk().editor.drop(story, *map(_parse_selector, sentences)))


@edit.command("pin")
@story_argument
@click.argument("sentences", nargs=-1, required=True, metavar="SENTENCE...")
def pin_sentences(story: int, sentences: tuple[str, ...]) -> None:
    """Keep sentences in the full merge and in every brief.

    Name one by its words to bring back what the merge left out.

    \b
    Example:
      newsmerge edit pin 12 7
    """
    print_saved_decisions(*open_desk().editor.pin(story, *map(_parse_selector, sentences)))


@edit.command("move")
@story_argument
@click.argument("sentence")
@click.option("--after", metavar="SENTENCE", help="The sentence that it is to follow.")
@click.option("--first", is_flag=True, help="Open the story with it.")
def move_sentence(story: int, sentence: str, after: str | None, first: bool) -> None:
    """Put a sentence at another position.

    \b
    Example:
      newsmerge edit move 12 5 --after 2
      newsmerge edit move 12 5 --first
    """
    if first == (after is not None):
        raise click.UsageError("Give either --after SENTENCE or --first.")
    previous = None if after is None or after == "0" else _parse_selector(after)
    print_saved_decisions(open_desk().editor.move(story, _parse_selector(sentence), previous))


@edit.command("swap")
@story_argument
@click.argument("sentence")
@click.argument("wording", required=False)
@table_options
def swap_sentence(
    story: int, sentence: str, wording: str | None, format: str, output: Path | None
) -> None:
    """Print another outlet's wording of a sentence.

    With no WORDING the choices are listed. Then give a number, an outlet or some of the words.

    \b
    Example:
      newsmerge edit swap 12 3
      newsmerge edit swap 12 3 1
    """
    editor = open_desk().editor
    if wording is not None:
        print_saved_decisions(
            editor.swap(story, _parse_selector(sentence), _parse_selector(wording))
        )
        return
    rows = [
        {"wording": number, "article": quote.article, "source": quote.source, "text": quote.text}
        for number, quote in enumerate(editor.wordings(story, _parse_selector(sentence)), 1)
    ]
    write_table(rows, ["wording", "article", "source", "text"], format, output)
    if not rows:
        print_note("No other article has a wording of this sentence.")


@edit.command("note")
@story_argument
@click.argument("text", nargs=-1, required=True)
def add_note(story: int, text: tuple[str, ...]) -> None:
    """Add a note, which is labelled as the editor's.

    \b
    Example:
      newsmerge edit note 12 "मृतकों की संख्या की पुष्टि नहीं हुई है।"
    """
    print_saved_decisions(open_desk().editor.note(story, " ".join(text)))


@cli.command("furniture")
@click.argument("line")
@click.option("--not", "is_news", is_flag=True, help="It is news, and not furniture.")
@click.option("--story", type=int, metavar="ID", help="The story in which to look for LINE.")
def mark_boilerplate(line: str, is_news: bool, story: int | None) -> None:
    """Mark a line as boilerplate, or as news, in every story.

    LINE is a whole sentence or line. With --story, its number or some of its words will do.
    To leave a sentence out of one story only, use `edit drop`.

    \b
    Example:
      newsmerge furniture "हमारे चैनल से जुड़ें।"
      newsmerge furniture --not --story 12 "हेल्पलाइन नंबर"
    """
    print_saved_decisions(
        open_desk().editor.mark_furniture(_parse_selector(line), not is_news, story)
    )
