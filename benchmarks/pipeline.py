"""Time ingest plus digest against SemHash's de-duplication of the same sentences. Linux only.

Both run as whole processes, alternately. SemHash gets the sentences already split. Its model is
distilled into MODEL_DIRECTORY first if it is missing, untimed. Requires the `bench` extra.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.processes import measure_process
from newsmerge.nlp.sentence_splitter import split_sentences
from training.labels import read_rows

_PEER_SCRIPT = Path(__file__).with_name("semhash_peer.py")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("model_directory", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer-python", default=sys.executable, help="interpreter with SemHash")
    args = parser.parse_args()
    peer_command = [_PEER_SCRIPT, args.model_directory]
    if not args.model_directory.exists():
        measure_process(*peer_command, python=args.peer_python)
    texts = [row["text"] for row in read_rows(args.corpus)]
    sentences = [text[start:end] for text in texts for start, end in split_sentences(text)]
    print(f"{len(texts):,} articles, {len(sentences):,} sentences")
    speedups = []
    with tempfile.TemporaryDirectory() as temp_directory:
        sentence_path = Path(temp_directory, "sentences.json")
        sentence_path.write_text(json.dumps(sentences), encoding="utf-8")
        for round_index in range(args.rounds):
            command = ["-m", "newsmerge", "--db", Path(temp_directory, f"{round_index}.db")]
            ingest = measure_process(*command, "ingest", args.corpus)
            digest = measure_process(*command, "digest", "--all", "--full", "--format", "json")
            peer = measure_process(*peer_command, sentence_path, python=args.peer_python)
            speedups.append(peer.wall / (ingest.wall + digest.wall))
            print(f"ingest {ingest}; digest {digest}; SemHash {peer}; {speedups[-1]:.2f}x")
    print(f"{median(speedups):.2f} times SemHash's speed, the median of {args.rounds} rounds")


if __name__ == "__main__":
    main()
