"""With --tap, each test's result is a line of TAP."""

import os
from pathlib import Path

import msd
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
os.environ["MPLBACKEND"] = "Agg"


class Tap:
    count = 0

    def line(self, report, words):
        self.count += 1
        reason = f" # SKIP {report.longrepr[2]}" if report.skipped else ""
        print(f"{'not ' * report.failed}ok {self.count} {words}{reason}")
        if report.failed:
            print("\n".join(f"# {line}" for line in report.longreprtext.splitlines()))

    def pytest_collectreport(self, report):
        if not report.passed:
            self.line(report, report.nodeid)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.line(report, report.nodeid.partition("::")[2].replace("#", ""))

    def pytest_sessionfinish(self):
        print(f"1..{self.count}")


def pytest_addoption(parser):
    parser.addoption("--tap", action="store_true")


def pytest_configure(config):
    if config.getoption("tap", False):
        config.pluginmanager.register(Tap())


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
