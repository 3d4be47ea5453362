"""Sweeps, tunings, fits and designs, against closed forms."""

import msd
import numpy as np
import pytest
from numpy.testing import assert_allclose


def overshoot(b):
    return 100 * np.exp(-np.pi * b / np.sqrt(80 - b**2))


def test_sweep_over_an_array_and_a_range(one_mass):
    b = np.array([0.5, 3, 1])
    table = one_mass.sweep({"b": b}, ["overshoot", "verdict"])
    assert_allclose(table.overshoot, overshoot(b))
    assert set(table.verdict) == {"stable"}
    grid = one_mass.sweep({"k": (1, 100, 3, "log"), "m": (1, 4, 2)}, "frequency(1)")
    assert_allclose(np.unique(grid.k), [1, 10, 100])
    assert_allclose(grid["frequency(1)"], np.sqrt(grid.k / grid.m))
    assert "<svg" in table.plot().svg


def test_a_random_sweep_has_a_yield(one_mass):
    table = one_mass.sweep(
        {"k": "uniform(10, 30)"}, "frequency(1)", "frequency(1) < 5", samples=4000, seed=3
    )
    assert (table["pass"] == (table.k < 25)).all()
    assert table.yield_.low < 0.75 < table.yield_.high


def test_campbell(examples):
    found = msd.load(examples / "rotor.msd").sweep({"speed": (0, 1000, 21)}, orders=[1])
    assert found.crossings[0].value == pytest.approx(np.sqrt(4000 / 0.05), rel=1e-3)


def test_tune(one_mass):
    best = one_mass.tune({"b": (0.1, 30)}, minimize="rise_time", subject_to="overshoot < 5")
    assert overshoot(best.parameters.b) == pytest.approx(5, abs=1e-3)
    assert best.model.parameters.b == best.parameters.b
    assert "--set" not in repr(best)


def test_fit_arrays_in_time_and_in_frequency(one_mass):
    t = np.linspace(0, 8, 400)
    noise = np.random.default_rng(1).normal(0, 1e-4, len(t))
    x = (1 - np.exp(-t) * (np.cos(5 * t) + np.sin(5 * t) / 5)) / 26
    found = one_mass.fit({"t": t, "x": x + noise}, ["b", "k"], drive="1")
    assert abs(found.parameters.b - 2) < 4 * found.std_errors.b < 0.02
    omega = np.linspace(1, 12, 60)
    found = one_mass.fit({"omega": omega, "x": 1 / (26 - omega**2 + 2j * omega)}, ["b", "k"])
    assert dict(found.parameters) == pytest.approx({"b": 2, "k": 26})
    assert "<svg" in found.plot().svg


def test_a_modal_test_matches_its_frame(examples):
    modes = msd.load(examples / "frame.msd").set(k1=21e3, k2=17e3, k3=18e3).modes()
    found = msd.modal_test(examples / "frame-test.csv", 3)
    assert_allclose(found.omega, modes.omega, rtol=1e-3)
    assert (np.diag(modes.mac(found)) > 0.999).all()


def test_design(one_mass):
    design = one_mass.design(place=[-3 + 4j, -3 - 4j], observer=[-20, -21])
    assert_allclose(design.K, [[5, 5]])
    assert_allclose(np.sort_complex(design.closed_loop.poles()), [-21, -20, -3 - 4j, -3 + 4j])
    assert_allclose(msd.Model("input u; x'' = u").design(lqr=[1, 0]).K, [[1, np.sqrt(2)]])
