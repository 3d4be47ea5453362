import os
from pathlib import Path

import msd
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture
def examples():
    return EXAMPLES


@pytest.fixture
def one_mass():
    """x'' + x' + 20 x = f"""
    return msd.load(EXAMPLES / "one-mass.msd")


@pytest.fixture
def car():
    return msd.load(EXAMPLES / "quarter-car.msd")
