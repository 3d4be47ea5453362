"""Against SymPy, SciPy and python-control, where they are installed."""

import msd
import numpy as np
import pytest
from numpy.testing import assert_allclose

T = np.linspace(0, 5, 251)


def test_names_stay_symbols_in_sympy():
    sympy = pytest.importorskip("sympy")
    E, inertia, lam, N, s = sympy.symbols("E I lambda N s")
    found = msd.Model("input f; N*x'' + lambda*x' + E*I*x = f").tf().to_sympy()
    assert sympy.cancel(found - 1 / (N * s**2 + lam * s + E * inertia)) == 0


def test_a_response_solves_its_equation(one_mass):
    sympy = pytest.importorskip("sympy")
    x, t = one_mass.response().to_sympy(), sympy.Symbol("t")
    assert sympy.simplify(x.diff(t, 2) + x.diff(t) + 20 * x) == 1


@pytest.mark.parametrize("seed", range(5))
def test_random_sparse_chains_against_scipy(seed):
    pytest.importorskip("scipy")
    from scipy import linalg, sparse

    random = np.random.default_rng(seed)
    n = (5, 12, 30, 80, 400)[seed]
    k = random.uniform(1, 9, n + 1)
    K = sparse.diags([-k[1:-1], k[:-1] + k[1:], -k[1:-1]], [-1, 0, 1]).asformat(
        ("csr", "csc", "coo", "lil", "dia")[seed]
    )
    M = sparse.diags(random.uniform(1, 3, n))
    theirs = np.sqrt(linalg.eigh(K.toarray(), M.toarray(), eigvals_only=True))
    assert_allclose(msd.Model.from_matrices(M, K).modes(4).omega, theirs[:4], rtol=1e-9)


def test_a_logged_drive_against_lsim(car):
    pytest.importorskip("scipy")
    from scipy import signal

    road = np.r_[0, np.random.default_rng(2).normal(size=len(T) - 1)]
    theirs = signal.lsim(car.tf(output="body").to_scipy(), road, T)[1]
    assert_allclose(car.simulate(T, road).body, theirs, atol=1e-8)


def test_to_and_from_control(car):
    control = pytest.importorskip("control")
    system = car.tf(output="travel").to_control()
    assert_allclose(car.step(T).travel, control.step_response(system, T).outputs, atol=1e-8)
    for form in (system, control.ss(system)):
        assert_allclose(
            msd.Model.from_control(form).frequency_response([1, 30]), system([1j, 30j]), rtol=1e-9
        )
    square = control.ss([[-1, 2], [0, -3]], np.eye(2), [[1, 1], [0, 2]], [[0, 0.5], [0, 0]])
    assert_allclose(
        msd.Model.from_control(square).frequency_response([2], "u2", "y1"), square(2j)[0, 1]
    )
    with pytest.raises(msd.Error, match="continuous"):
        msd.Model.from_control(control.tf(1, [1, 1], 0.1))


def test_plots_hold_the_numbers(car):
    pytest.importorskip("matplotlib")
    motion = car.step(T)
    assert motion.plot()[0].lines[0].get_ydata().tolist() == motion.body.tolist()
    assert car.tf().plot()[0].get_ylabel() == "gain (dB)"
