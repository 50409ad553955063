from pathlib import Path

import training
from training.__main__ import STEPS


def test_steps_list_every_training_script():
    paths = Path(training.__file__).parent.glob("[a-z]*.py")
    scripts = {path.stem for path in paths if "\ndef main(" in path.read_text(encoding="utf-8")}
    assert scripts == set(STEPS)
