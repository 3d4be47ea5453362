"""Nothing that Python passes may crash the interpreter, leak or hang."""

import gc
import os
import resource
import signal
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import msd
import numpy as np
import pytest

T = np.linspace(0, 1, 11)
ODD = [
    None,
    "",
    "x",
    "\0",
    "\ud800",
    b"k",
    -1,
    0,
    2**70,
    1e308,
    np.nan,
    np.inf,
    1j,
    [],
    [[]],
    [np.nan],
    [3, 2, 1],
    [-1, 0],
    np.zeros((2, 3)),
    (1,),
    (None, None),
    {},
    {None: None},
    {"k": None},
    {"b": (2, 1)},
    {1: 2},
    object(),
]
CALLS = """
    Model(v); load(v); Model.from_matrices(v, v); Model.from_matrices([[1]], [[1]], v); Model.from_matrices([[1]], [[1]], force=v)
    Model.from_control(v); modal_test(v, 1); modal_test({"omega": T + 1, "x": T * 1j}, v)
    m.set(v); m.set(k=v); m.set(k=v).poles(); m.init(v); m.init(x=v); m.feedback(v); m.break_loop(v); m.linearize(x=v); m.pade(v); m.unit(v)
    m.tf(v); m.tf(keep=v); m.state_space(v); m.zeros(v); m.stable_range(v); m.response(v); m.response(band=v); m.response()(v)
    m.step(v); m.step(T, v); m.simulate(T, v); m.simulate(T, tolerance=v); m.simulate(T, "1", psd_band=v); m.frequency_response(v)
    m.bode(v); m.random_rms(v); m.random_rms(1, psd_band=v); m.random_rms(1, weight=v); m.modes(v); m.modes().mac({"shapes": v, "nodes": ["x"]})
    m.sweep(v, "overshoot"); m.sweep({"b": v}, "dc_gain"); m.sweep({"b": [1]}, v); m.sweep({"b": [1]}, "dc_gain", v)
    m.sweep({"b": (1, 2, 3)}, orders=v); m.sweep({"b": "normal(1, 1%)"}, "dc_gain", samples=v); m.tune(v, "b"); m.tune({"b": v}, "b")
    m.fit(v, "k"); m.fit({"t": T, "x": v}, "k"); m.fit({"t": T, "x": T}, v, drive="1"); m.design(v); m.design(lqr=v); m.draw(v); m.draw(mode=v)
"""


@pytest.mark.parametrize(
    "call", [call.strip() for call in CALLS.replace("\n", ";").split(";") if call.strip()]
)
def test_odd_values_are_answered_or_refused(one_mass, call):
    refused = 0
    for value in ODD:
        try:
            with warnings.catch_warnings(action="ignore"):
                eval(call, {**vars(msd), "m": one_mass, "v": value, "T": T})
        except (msd.Error, TypeError):
            refused += 1
    assert refused or call == "m.unit(v)"
    assert one_mass.parameters.k == 20


def test_results_outlive_their_model(examples):
    model = msd.load(examples / "one-mass.msd")
    transfer, response, modes, picture = model.tf(), model.response(), model.modes(), model.draw()
    del model
    gc.collect()
    assert transfer.coefficients()[1].tolist() == [1, 1, 20]
    assert response([100]) == pytest.approx(0.05)
    assert "<svg" in modes.plot().svg and "<svg" in picture.svg


def test_threads_share_a_model(one_mass):
    def final(k):
        return one_mass.set(k=k).step([0, 80]).x[-1], one_mass.verdict()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(final, range(1, 200))) == [
            (pytest.approx(1 / k), "stable") for k in range(1, 200)
        ]


def test_memory_does_not_grow(car):
    def work(count):
        for k in range(count):
            model = car.set(bs=k + 1)
            model.step(np.linspace(0, 1, 500)), model.poles(), repr(model.tf()), model.modes()
            with pytest.raises(msd.Error):
                model.frequency_response([1], output="none")
        with open("/proc/self/statm") as status:
            return int(status.read().split()[1]) * resource.getpagesize()

    before = work(150)
    assert work(600) - before < 1e6


GRID = """for i in 1..30; for j in 1..30; mass 1 + i*j/7 at x[i,j]; damper j from x[i,j] to ground; end; end
for i in 2..30; for j in 1..30; spring i + j from x[i,j] to x[i-1,j]; spring 3*j from x[j,i] to x[j,i-1]; end; end"""


@pytest.mark.parametrize(
    "text, job",
    [
        ("x'' + 1e6*sin(x) = 0; init x = 2", lambda model: model.simulate(np.linspace(0, 3000, 5))),
        (GRID, msd.Model.poles),
    ],
    ids=["simulation", "exact algebra"],
)
def test_ctrl_c_stops_a_long_call_that_leaves_python_running(text, job):
    endless = msd.Model(text)
    # A job in the background starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is Python's, so it fires only if the call has let go of the interpreter.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        job(endless)
    for thread in set(threading.enumerate()) - {threading.main_thread()}:
        thread.join(30)
        assert not thread.is_alive()


@pytest.mark.parametrize("order", ["numpy, msd", "msd, numpy"])
def test_import_is_light_in_either_order(order):
    code = f"""import sys, {order}
assert not {{"sympy", "scipy", "control", "matplotlib"}} & set(sys.modules)
K = numpy.diag(numpy.arange(1.0, 101)) + 0.1
assert numpy.allclose(msd.Model.from_matrices(numpy.eye(100), K).modes().omega[:5] ** 2, numpy.linalg.eigvalsh(K)[:5])"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
