"""Retrain the shipped models in dependency order."""

import argparse
import subprocess
import sys
from pathlib import Path

# Each step may read the model files of the steps before it.
STEPS = (
    "vectors",
    "senses",
    "tagger",
    "boilerplate",
    "heading_boundary",
    "names",
    "translation",
    "stories",
    "align",
    "topics",
    "relatedness",
    "arabic",
    "papers",
    "conflicts",
    "brief",
    "brief_ratings",
    "filler",
    "news_value",
    "merge",
)
DISTILLATION_STEPS = ("vectors", "senses")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument(
        "steps",
        nargs="*",
        help=f"any of {', '.join(STEPS)}. By default, all but {' and '.join(DISTILLATION_STEPS)}, "
        "which need the distil extra.",
    )
    args = parser.parse_args()
    if unknown := set(args.steps) - set(STEPS):
        parser.error(f"unknown step: {', '.join(sorted(unknown))}")
    selected = args.steps or set(STEPS) - set(DISTILLATION_STEPS)
    for step in filter(selected.__contains__, STEPS):
        print(f"== {step}", flush=True)
        arguments = [] if step == "senses" else [args.data_directory]
        # A new process loads the model files that the earlier steps wrote.
        subprocess.run([sys.executable, "-m", f"training.{step}", *arguments], check=True)


if __name__ == "__main__":
    main()
