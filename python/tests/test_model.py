"""Each job on one model, against closed forms."""

import json
import re
import xml.etree.ElementTree as ET

import msd
import numpy as np
import pytest
from numpy.testing import assert_allclose

T = np.linspace(0, 10, 201)
WD = np.sqrt(19.75)
STEP = (1 - np.exp(-T / 2) * (np.cos(WD * T) + np.sin(WD * T) / (2 * WD))) / 20


def test_step_and_closed_form(one_mass):
    assert_allclose(one_mass.step(T)["x"], STEP, atol=1e-12)
    response = one_mass.response()
    assert_allclose(response(T), STEP, atol=1e-14)
    assert response.overshoot == pytest.approx(100 * np.exp(-np.pi / (2 * WD)))
    assert "x(t)" in response._repr_latex_()


def test_times_may_be_uneven_and_start_late(one_mass):
    some = [17, 18, 50, 199]
    assert_allclose(one_mass.step(T[some]).x, STEP[some], atol=1e-12)
    assert one_mass.step(T[::2]).t.tolist() == T[::2].tolist()
    assert one_mass.step().x[-1] == pytest.approx(0.05, rel=0.02)


def test_a_drive_is_text_or_an_array_or_a_dict(one_mass):
    for drive in (
        "1",
        1,
        np.ones_like(T),
        {"f": "1"},
        {"f": np.ones(2 * len(T))[::2]},
        (T, np.ones_like(T)),
    ):
        assert_allclose(one_mass.simulate(T, drive).x, STEP, atol=1e-10)
    assert_allclose(one_mass.simulate(T, T).x, one_mass.response("t")(T), atol=1e-10)


def test_free_motion_keeps_a_pendulums_energy():
    pendulum = msd.Model("th'' + sin(th) = 0; output th, w = th'").init(th="120 deg")
    motion = pendulum.simulate(T, tolerance=1e-10)
    assert_allclose(motion.w**2 / 2 - np.cos(motion.th), 0.5, atol=1e-8)
    assert_allclose(np.sort(pendulum.linearize(th=0).poles().imag), [-1, 1])


def test_set_gives_another_model_and_numbers_are_si(examples):
    mount = msd.load(examples / "mount.msd")
    stiffer = mount.set(k=90000, b="2 kN*s/m")
    assert (stiffer.parameters.k, stiffer.parameters.b, mount.parameters.k) == (90000, 2000, 40000)
    assert mount.unit("k") == "N/m"
    assert "k=90000" in repr(stiffer)


def test_poles_repeat_and_the_verdict_is_exact():
    assert msd.Model("1/(s + 2)^3").poles().tolist() == [-2, -2, -2]
    assert msd.Model("(s - 3)/(s + 2)^2").zeros().tolist() == [3]
    loop = msd.Model("K/(s*(s + 1)*(s + 2))")
    assert [loop.feedback().set(K=k).verdict() for k in (5.999, 6, 6.001)] == [
        "stable",
        "marginal",
        "unstable",
    ]
    assert loop.feedback().stable_range("K").tolist() == [[0, 6]]
    margins = loop.set(K=2).margins()
    assert margins.gain[0].omega == pytest.approx(np.sqrt(2))


def test_frequency_response_and_rms(one_mass):
    omega = np.array([[0, 1], [4.4, 100]])
    assert_allclose(
        one_mass.frequency_response(omega), 1 / (20 - omega**2 + 1j * omega), rtol=1e-13
    )
    assert one_mass.bode().peak.gain == pytest.approx(1 / WD)
    assert one_mass.random_rms(3) == pytest.approx(np.sqrt(3 / (4 * 20)))


def test_state_space_has_the_transfer_function(car):
    form = car.state_space(output="travel")
    value = form.C @ np.linalg.solve(3j * np.eye(len(form.A)) - form.A, form.B) + form.D
    assert_allclose(value[0], car.frequency_response([3], output="travel"))


def test_modes_of_a_chain_from_matrices():
    n = 8
    K = 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)
    modes = msd.Model.from_matrices(2 * np.eye(n), np.asfortranarray(K), 0.1 * K).modes(3)
    omega = np.sqrt(2) * np.sin(np.arange(1, 4) * np.pi / (2 * n + 2))
    assert_allclose(modes.omega, omega)
    assert_allclose(modes.zeta, 0.05 * omega)
    assert_allclose(2 * modes.shapes.T @ modes.shapes, np.eye(3), atol=1e-12)
    assert_allclose(modes.mac(modes), np.eye(3), atol=1e-12)
    assert msd.Model.from_matrices([[1]], [[4]], force=0).frequency_response([1]) == pytest.approx(
        1 / 3
    )


def test_pictures_and_the_report(one_mass, tmp_path):
    for picture in (
        one_mass.draw(),
        one_mass.draw("free-body", layout="upright"),
        one_mass.draw(drive="1"),
        one_mass.response().plot(),
        one_mass.modes().plot(),
    ):
        assert ET.fromstring(picture.svg).tag.endswith("svg")
    one_mass.draw().save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    one_mass.report(tmp_path / "a.html", title="<b>&")
    assert "&#60;b&#62;&#38;" in (tmp_path / "a.html").read_text()
    assert "<svg" in one_mass._repr_svg_()
    assert r"\frac" in one_mass.tf()._repr_latex_()


def test_errors_keep_the_place_and_speak_python():
    with pytest.raises(msd.Error) as caught:
        msd.Model("input f\nmass 1 at x\nspring 2 from x too ground")
    assert caught.value.line == 3
    assert "^" in str(caught.value)
    for attempt, words in (
        (lambda: msd.Model("1/(s + a)").poles(), "model.set("),
        (lambda: msd.Model("x'' + x^3 = 0").tf(), "model.linearize()"),
        (lambda: msd.Model("exp(-s)/(s + 1)").feedback().poles(), "model.pade("),
    ):
        with pytest.raises(msd.Error) as caught:
            attempt()
        assert words in str(caught.value)
        assert "--" not in str(caught.value)


def test_a_warning_is_pythons():
    with pytest.warns(msd.ModelWarning, match="'F'"):
        msd.Model("input F; mass 1 at x; spring 10 from x to ground")
    with pytest.warns(msd.ModelWarning, match="has no s"):
        msd.Model("3").tf()


def run_cells(cells, space):
    for cell in cells:
        *before, last = cell.rstrip().split("\n")
        try:
            shown = compile(last, "<cell>", "eval")
        except SyntaxError:
            exec(cell, space)  # noqa: S102
            continue
        exec("\n".join(before), space)  # noqa: S102
        value = eval(shown, space)
        forms = [
            getattr(value, f"_repr_{form}_")
            for form in ("svg", "latex", "html")
            if hasattr(value, f"_repr_{form}_")
        ]
        assert repr(value) and (not forms or any(form() for form in forms))


def test_the_notebook_runs(examples, monkeypatch):
    pytest.importorskip("matplotlib")
    pytest.importorskip("sympy")
    monkeypatch.chdir(examples)
    cells = json.loads((examples / "tour.ipynb").read_text())["cells"]
    space = {}
    run_cells(["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"], space)
    assert (
        space["best"].model.response(output="body").overshoot
        < space["car"].response(output="body").overshoot
    )


def test_the_manual_is_true(examples, monkeypatch):
    import doctest

    pytest.importorskip("sympy")
    monkeypatch.chdir(examples)
    for page in ("docs/python.md", "README.md"):
        text = re.sub("^```.*", "", (examples.parent / page).read_text(), flags=re.MULTILINE)
        test = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
        said = []
        outcome = doctest.DocTestRunner().run(test, out=said.append)
        assert outcome.attempted and not outcome.failed, "".join(said)
