"""Word2Vec on the user's own text, with Nagoudi and Schwab's settings scaled to its size."""

import hashlib
import math
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from newsmerge.atomic_files import write_atomically
from newsmerge.errors import InputError, OutputError
from newsmerge.lang.cache import WordCache
from newsmerge.lang.tokenizers import get_tokenizer
from newsmerge.lang.vectors.external_formats import require_gensim
from newsmerge.lang.vectors.loading import load_vectors
from newsmerge.lang.vectors.table import Floats
from newsmerge.lang.vectors.vector_files import Vocabulary, check_writable, write_vector_directory
from newsmerge.nlp.sentence_splitter import split_sentences

MIN_CORPUS_WORDS = 500
WORD2VEC_SUFFIXES = (".bin", ".vec", ".txt")
_PAPER_WORDS = 5.8e9
_TARGET_TRAINING_WORDS = 30_000_000  # a small corpus is read more often, up to a point


@dataclass(frozen=True, slots=True)
class TrainSettings:
    """Word2Vec options. None selects the paper's value, scaled to the corpus size."""

    skip_gram: bool = False
    dimensions: int = 300
    window: int = 5
    negative: int = 10
    sample: float | None = None
    min_count: int | None = None
    epochs: int | None = None
    jobs: int | None = None
    """With 1, the same text always gives the same vectors."""

    def scale_to_corpus(self, words: int) -> "TrainSettings":
        """Fill in the defaults. The paper's sample 1e-5 and count 100 assume 5.8 billion words."""
        size_ratio = math.sqrt(max(_PAPER_WORDS / words, 1))
        return replace(
            self,
            sample=min(1e-5 * size_ratio, 1e-3) if self.sample is None else self.sample,
            min_count=self.min_count or max(round(100 / size_ratio), 2),
            epochs=self.epochs or min(max(_TARGET_TRAINING_WORDS // words, 5), 30),
        )


@dataclass(frozen=True, slots=True)
class TrainingResult:
    words: int
    vocabulary: int
    settings: TrainSettings


def _write_corpus(texts: Iterable[str], lang: str, path: Path) -> tuple[int, dict[str, str]]:
    """Write one distinct sentence per line. Return the word count and the usual spellings."""
    tokenize = get_tokenizer(lang)
    seen: set[bytes] = set()
    pieces: Counter[str] = Counter()
    total = 0
    with path.open("wb") as corpus:
        for text in texts:
            for start, end in split_sentences(text):
                keys = tokenize(text[start:end])
                line = " ".join(keys).encode(errors="replace")
                # Boilerplate and wire copy would otherwise be learned many times over.
                if (digest := hashlib.blake2b(line, digest_size=8).digest()) not in seen:
                    seen.add(digest)
                    corpus.write(line + b"\n")
                    total += len(keys)
            pieces.update(text.split())
    keys_by_piece = WordCache(tokenize)
    spellings = {
        keys_by_piece[piece][0]: piece
        for piece, _ in reversed(pieces.most_common())
        if len(keys_by_piece[piece]) == 1 and not set(piece) & set(".,;:!?।|()'\"“”‘’-،")
    }
    return total, spellings


def train_vectors(
    texts: Iterable[str],
    output: Path,
    lang: str = "hi",
    settings: TrainSettings = TrainSettings(),
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> TrainingResult:
    """Train vectors into `output`: a directory, or a file with one of `WORD2VEC_SUFFIXES`."""
    require_gensim()
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    class Report(CallbackAny2Vec):  # type: ignore[misc]
        done = 0

        def on_epoch_end(self, model: Word2Vec) -> None:
            self.done += 1
            progress(self.done, model.epochs)

    is_directory = output.suffix.lower() not in WORD2VEC_SUFFIXES
    if is_directory:
        check_writable(output)
    elif not output.parent.is_dir():
        raise OutputError(f"Cannot write {output}: there is no directory {output.parent}.")
    with tempfile.TemporaryDirectory() as temp_directory:
        corpus = Path(temp_directory, "corpus.txt")
        words, spelling_by_key = _write_corpus(texts, lang, corpus)
        if words < MIN_CORPUS_WORDS:
            raise InputError(
                f"Only {words} words of text. Training needs at least {MIN_CORPUS_WORDS}, "
                "and good vectors need millions."
            )
        settings = settings.scale_to_corpus(words)
        model = Word2Vec(
            vector_size=settings.dimensions,
            window=settings.window,
            negative=settings.negative,
            sample=settings.sample,
            min_count=settings.min_count,
            epochs=settings.epochs,
            sg=int(settings.skip_gram),
            workers=settings.jobs or os.cpu_count() or 1,
        )
        model.build_vocab(corpus_file=str(corpus))
        if len(model.wv) < 2:
            raise InputError(f"Hardly a word occurs {settings.min_count} times; lower --min-count.")
        model.train(
            corpus_file=str(corpus), total_words=words, epochs=model.epochs, callbacks=[Report()]
        )
    keys: list[str] = model.wv.index_to_key
    # Word2Vec's rows share a large common direction, which would make all sentences alike.
    rows = model.wv.vectors - model.wv.vectors.mean(axis=0)
    spellings = [spelling_by_key.get(key, key) for key in keys]
    if is_directory:
        vocabulary = Vocabulary(keys, spellings, load_vectors(lang).counts.get_counts(keys))
        write_vector_directory(output, lang, vocabulary, rows)
    else:
        write_atomically(
            output, _iter_word2vec_lines(spellings, rows, output.suffix.lower() == ".bin")
        )
    return TrainingResult(words, len(keys), settings)


def _iter_word2vec_lines(words: list[str], rows: Floats, binary: bool) -> Iterable[bytes]:
    yield f"{len(words)} {rows.shape[1]}\n".encode()
    for word, row in zip(words, rows, strict=True):
        numbers = row.tobytes() if binary else " ".join(f"{x:.6g}" for x in row.tolist()).encode()
        yield word.encode(errors="replace") + b" " + numbers + b"\n"
