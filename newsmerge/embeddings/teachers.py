"""Teacher sentence encoders for distillation. Requires the `distil` extra."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

LABSE = "sentence-transformers/LaBSE"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_CHUNK = 4096


class Teacher:
    """A sentence encoder, with an optional cache directory for its output."""

    def __init__(self, name: str, cache: Path | None = None, bfloat16: bool = False) -> None:
        self.name = name
        self._bfloat16 = bfloat16
        self._file = cache / f"{Path(name).name}.npz" if cache else None

    def list_tokens(self) -> list[str]:
        """Return the vocabulary of the encoder's tokeniser."""
        from transformers import AutoTokenizer

        return list(AutoTokenizer.from_pretrained(self.name).get_vocab())

    def encode(
        self, texts: Sequence[str], progress: Callable[[int], object] = lambda done: None
    ) -> NDArray[np.float32]:
        """Return a unit vector for each text. `progress` receives the number encoded so far."""
        rows: dict[str, NDArray[np.float16]] = {}
        if self._file and self._file.exists():
            with np.load(self._file) as saved:
                rows = dict(zip(saved["texts"].tolist(), saved["rows"], strict=True))
        missing = [text for text in dict.fromkeys(texts) if text not in rows]
        cached = len(texts) - len(missing)
        if missing:
            encoded = self._run_encoder(missing, lambda done: progress(cached + done))
            rows.update(zip(missing, encoded, strict=True))
            if self._file:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                np.savez(self._file, texts=list(rows), rows=np.stack(list(rows.values())))
        return np.array([rows[text] for text in texts], dtype=np.float32)

    def _run_encoder(
        self, texts: list[str], progress: Callable[[int], object]
    ) -> NDArray[np.float16]:
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(self.name, device="cpu")
        if self._bfloat16:
            model.bfloat16()
        # Batches of equal length waste nothing on padding.
        order = np.argsort([len(ids) for ids in model.tokenizer(texts)["input_ids"]], kind="stable")
        parts = []
        for start in range(0, len(texts), _CHUNK):
            chunk = [texts[index] for index in order[start : start + _CHUNK]]
            parts.append(model.encode(chunk, batch_size=256, normalize_embeddings=True))
            progress(start + len(chunk))
        encoded: NDArray[np.float16] = np.concatenate(parts).astype(np.float16)[np.argsort(order)]
        return encoded
