"""The SemHash side of `benchmarks.pipeline`: MODEL_DIRECTORY [SENTENCES_JSON].

Without SENTENCES_JSON, the model is distilled into MODEL_DIRECTORY.
"""

import json
import sys
from pathlib import Path

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 256


def distil_model(model_directory: str) -> None:
    from model2vec.distill import distill

    distill(TEACHER, pca_dims=DIMENSIONS).save_pretrained(model_directory)


def deduplicate_sentences(model_directory: str, sentence_path: str) -> None:
    from model2vec import StaticModel
    from semhash import SemHash

    records = json.loads(Path(sentence_path).read_bytes())
    index = SemHash.from_records(records, model=StaticModel.from_pretrained(model_directory))
    print(len(index.self_deduplicate().selected))


if __name__ == "__main__":
    if sys.argv[2:]:
        deduplicate_sentences(sys.argv[1], sys.argv[2])
    else:
        distil_model(sys.argv[1])
