import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")
os.environ.setdefault("MPLBACKEND", "Agg")
os.environ.pop("PYTHONUNBUFFERED", None)  # it would hide faults in flushing
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the test workers already fill the cores

collect_ignore_glob = [] if find_spec("torch") and find_spec("skorch") else ["sklearn_entropy/cnn*"]


@pytest.fixture(scope="session")
def data_home():
    """The folder of public data. Tests never download it."""
    home = os.environ.get("SKLEARN_ENTROPY_DATA")
    if not home or not Path(home, "reference").is_dir():
        pytest.skip("needs the public data in SKLEARN_ENTROPY_DATA")
    return Path(home).absolute()
