"""The `vectors` commands."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from newsmerge.cli.options import jobs_option, open_desk, print_note, table_options, write_table
from newsmerge.cli.root import cli

_COUNT = click.IntRange(min=1)

lang_option = click.option(
    "--lang", type=click.Choice(("hi", "ar")), default="hi", help="Hindi (the default) or Arabic."
)
_files_argument = click.argument("files", nargs=-1, type=click.Path(exists=True, allow_dash=True))


@cli.group()
def vectors() -> None:
    """Look at the word vectors, or make your own.

    \b
    Example:
      newsmerge vectors similar मौत
    """


def _iter_texts(files: tuple[str, ...], lang: str) -> Iterator[str]:
    """Yield the texts of `files`, or of the archive if `files` is empty."""
    from newsmerge.errors import InputError
    from newsmerge.ingestion.readers.files import read_articles
    from newsmerge.ingestion.streams import open_input
    from newsmerge.model import Refusal
    from newsmerge.storage.articles import stream_articles

    desk = open_desk(may_be_new=True)
    if lang == "ar":
        if not files:
            raise click.UsageError("The archive is Hindi. Name plain text files in Arabic.")
        for file in files:
            with open_input(file) as document:
                yield from document.iter_lines()
    elif files:
        for record in read_articles(files, desk.zone):
            if isinstance(record, Refusal):
                print_note(f"Left out {record}")
            else:
                yield record.text
    elif desk.exists:
        with desk.storage.read() as connection:
            yield from (article.text for article in stream_articles(connection))
    else:
        raise InputError(
            f"There is no archive at {desk.path}. Name files of articles, or ingest some first."
        )


@contextmanager
def _show_progress(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@vectors.command()
@click.argument("word")
@click.option("-n", "--top", type=_COUNT, default=10, show_default=True, help="How many to show.")
@click.option(
    "--vectors",
    "path",
    type=click.Path(exists=True, path_type=Path),
    help="Word vectors to use in place of the shipped ones.",
)
@lang_option
@table_options
def similar(
    word: str, top: int, path: Path | None, lang: str, format: str, output: Path | None
) -> None:
    """Show the words nearest in meaning to WORD.

    \b
    Example:
      newsmerge vectors similar गिरफ्तार --top 5
    """
    from newsmerge.errors import NotFoundError
    from newsmerge.lang.tokenizers import get_tokenizer
    from newsmerge.lang.vectors import load_vectors

    keys = get_tokenizer(lang)(word)
    if len(word.split()) != 1 or not keys or (lang == "hi" and len(keys) > 1):
        raise click.UsageError("Give one word.")
    loaded = load_vectors(lang, path)
    key = max(keys, key=len)  # an Arabic word's base, without its clitics
    if key not in loaded.index:
        raise NotFoundError(
            f"{word} is not among the {len(loaded.index):,} words of these vectors."
        )
    rows = [
        {"similarity": round(c, 4), "word": neighbor}
        for neighbor, c in loaded.find_similar(key, top)
    ]
    write_table(rows, ("similarity", "word"), format, output)


@vectors.command()
@_files_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    help="A folder, which loads fastest, or a word2vec file ending in .bin, .vec or .txt.",
)
@click.option("--skip-gram/--cbow", default=False, help="The model.  [default: cbow]")
@click.option(
    "--dimensions",
    type=click.IntRange(2, 4096),
    default=300,
    show_default=True,
    help="Numbers a word.",
)
@click.option("--window", type=_COUNT, default=5, show_default=True, help="Words on each side.")
@click.option("--negative", type=_COUNT, default=10, show_default=True, help="Noise words drawn.")
@click.option("--sample", type=click.FloatRange(0, 1, max_open=True), help="Thins common words.")
@click.option("--min-count", type=_COUNT, help="Leave out rarer words.")
@click.option("--epochs", type=_COUNT, help="Passes over the text.")
@jobs_option
@lang_option
def train(files: tuple[str, ...], output: Path, lang: str, **settings: Any) -> None:
    """Train Word2Vec on FILES of articles, or on the archive.

    The defaults are those of Nagoudi and Schwab 2017; --sample, --min-count and --epochs are
    scaled to the amount of text.

    \b
    Example:
      newsmerge vectors train -o my-vectors
      newsmerge tune pairs.csv --vectors my-vectors --save
    """
    from newsmerge.embeddings import word2vec_training as training

    if output.resolve() in (Path(file).resolve() for file in files):
        raise click.UsageError("The vectors would replace the text that they are trained on.")
    with _show_progress("Training") as progress:
        chosen = training.TrainSettings(**settings)
        trained = training.train_vectors(_iter_texts(files, lang), output, lang, chosen, progress)
    used = trained.settings
    print_note(
        f"Wrote {trained.vocabulary:,} vectors to {output}, from {trained.words:,} words "
        f"(sample {used.sample:.1g}, min count {used.min_count}, {used.epochs} epochs)."
    )
    _note_next_step(output)


@vectors.command()
@_files_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder to write.",
)
@click.option(
    "--words",
    type=click.IntRange(min=1000),
    help="The most words to keep.  [default: 66000; Arabic 74000]",
)
@click.option(
    "--dimensions", type=click.IntRange(2, 512), help="Numbers a word.  [default: 256; Arabic 160]"
)
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the encoders' output here, so that another run encodes only new words.",
)
@click.option("--bfloat16", is_flag=True, help="Faster on processors that have this number type.")
@lang_option
def distil(
    files: tuple[str, ...],
    output: Path,
    cache: Path | None,
    bfloat16: bool,
    lang: str,
    **sizes: int | None,
) -> None:
    """Distil vectors like the shipped ones, from LaBSE and MiniLM.

    Hindi words come from FILES or the archive, and from wordfreq; Arabic words from wordfreq
    alone. Needs `pip install ".[distil]"` in a clone, and downloads both encoders (2.4 GB) once.

    \b
    Example:
      newsmerge vectors distil articles.jsonl -o my-vectors
    """
    from dataclasses import replace

    from newsmerge.embeddings import distillation as distilling

    if lang == "ar" and files:
        raise click.UsageError("Arabic words come from wordfreq alone, so name no files.")
    recipe = replace(distilling.RECIPES[lang], **{k: size for k, size in sizes.items() if size})
    texts = list(_iter_texts(files, lang)) if lang == "hi" else []
    with _show_progress("Encoding") as progress:
        vocabulary = distilling.distil_vectors(
            lang, texts, output, recipe, cache, bfloat16, progress
        )
    print_note(f"Wrote {len(vocabulary.keys):,} vectors to {output}.")
    _note_next_step(output)


def _note_next_step(output: Path) -> None:
    print_note(f"They need a threshold of their own: newsmerge tune FILE --vectors {output} --save")
