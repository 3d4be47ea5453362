"""One peer's side of a benchmark. It prints JSON: its answer, and the seconds of the work alone.

usage: peers.py JOB [ARGUMENT]...
"""

import json
import sys
import time
from typing import Any

from models import WALL, network

Result = tuple[Any, float]


def quarter_car(bs: float, ks: float) -> tuple[list[float], list[float]]:
    """From the road to the body, derived by hand."""
    mb, mw, kt, bt = 2500.0, 320.0, 500000.0, 15020.0
    num = [bs * bt, bs * kt + bt * ks, ks * kt]
    return num, [mb * mw, mb * (bs + bt) + mw * bs, mb * (ks + kt) + mw * ks + num[0], *num[1:]]


def sympy_transfer(size: str) -> Result:
    import sympy
    from sympy.polys.matrices import DomainMatrix

    matrix = sympy.Matrix(network("symbolic", int(size)).matrix())
    start = time.perf_counter()
    whole = DomainMatrix.from_Matrix(matrix)
    num, den = whole[:-1, :-1].det().cancel(whole.det())
    return [len(num), len(den)], time.perf_counter() - start


def sympy_links(size: str) -> Result:
    """Kane's equations of pendulums on a cart, and their linear form about rest."""
    import sympy
    from sympy.physics import mechanics

    n = int(size)
    start = time.perf_counter()
    q, u = mechanics.dynamicsymbols(f"q:{n + 1}"), mechanics.dynamicsymbols(f"u:{n + 1}")
    masses, lengths, g = sympy.symbols(f"m:{n + 1}"), sympy.symbols(f"l:{n + 1}"), sympy.Symbol("g")
    frame, origin = mechanics.ReferenceFrame("N"), mechanics.Point("O")
    origin.set_vel(frame, 0)
    points = [origin.locatenew("P0", q[0] * frame.x)]
    points[0].set_vel(frame, u[0] * frame.x)
    for i in range(1, n + 1):
        link = frame.orientnew(f"B{i}", "Axis", [q[i], frame.z])
        link.set_ang_vel(frame, u[i] * frame.z)
        points.append(points[-1].locatenew(f"P{i}", -lengths[i] * link.y))
        points[-1].v2pt_theory(points[-2], frame, link)
    kane = mechanics.KanesMethod(frame, q, u, [a.diff() - b for a, b in zip(q, u)])
    kane.kanes_equations([mechanics.Particle(f"p{i}", points[i], masses[i]) for i in range(n + 1)],
                         [(point, -mass * g * frame.y) for point, mass in zip(points, masses)])
    rest = dict.fromkeys([*q, *u], 0)
    mass_matrix = mechanics.msubs(kane.mass_matrix, rest)
    mechanics.msubs(kane.forcing.jacobian(q), rest)
    seconds = time.perf_counter() - start
    twos = mass_matrix.subs(dict.fromkeys([*masses, *lengths], 2))
    return [[int(entry) for entry in row] for row in twos.tolist()], seconds


def chain_state_matrix(n: int) -> Any:
    import numpy

    chain = network("chain", n)
    state = numpy.eye(2 * n, k=n)
    for link in chain.links:
        ends = [end for end in (link.first, link.second) if end != WALL]
        for i in ends:
            for j in ends:
                share = (-1 if i == j else 1) / float(chain.masses[i])
                state[n + i, j] += share * float(link.stiffness)
                state[n + i, n + j] += share * float(link.damping)
    return state


def numpy_poles(size: str) -> Result:
    import numpy

    state = chain_state_matrix(int(size))
    start = time.perf_counter()
    poles = numpy.linalg.eigvals(state)
    return [[p.real, p.imag] for p in poles], time.perf_counter() - start


def control_frequency(size: str) -> Result:
    import control
    import numpy

    n = int(size)
    push = numpy.eye(2 * n)[:, -1:] / float(network("chain", n).masses[-1])
    system = control.ss(chain_state_matrix(n), push, numpy.eye(2 * n)[n - 1], 0)
    start = time.perf_counter()
    gains = control.frequency_response(system, numpy.logspace(-2, 2, 1000)).magnitude
    return [float(control.linfnorm(system)[0]), *gains], time.perf_counter() - start


def scipy_riccati(size: str) -> Result:
    """The problem of riccati.c, and the last entry of its gain."""
    import numpy
    import scipy.linalg

    n = int(size)
    coupling = numpy.eye(n, k=1) + numpy.eye(n, k=-1) - 2 * numpy.eye(n)
    a = numpy.block([[numpy.zeros((n, n)), numpy.eye(n)], [100 * coupling, 0.1 * coupling]])
    b = numpy.eye(2 * n)[:, -1:]
    start = time.perf_counter()
    solution = scipy.linalg.solve_continuous_are(a, b, numpy.eye(2 * n), numpy.eye(1))
    return solution[-1, -1], time.perf_counter() - start


def beam_matrices(size: str) -> list[Any]:
    import scipy.io

    return [scipy.io.mmread(f"beam-{size}-{letter}.mtx").tocsc() for letter in "MK"]


def scipy_modes(size: str) -> Result:
    """The problem is inverted, as otherwise rounding takes the slowest mode."""
    import scipy.io
    import scipy.linalg

    start = time.perf_counter()
    mass, stiffness = (matrix.toarray() for matrix in beam_matrices(size))
    values, _ = scipy.linalg.eigh(mass, stiffness)
    return values[-1] ** -0.5, time.perf_counter() - start


def scipy_frequency(size: str) -> Result:
    import numpy
    import scipy.sparse.linalg

    mass, stiffness = beam_matrices(size)
    push = numpy.eye(int(size), dtype=complex)[-2]
    start = time.perf_counter()
    gains = [abs(scipy.sparse.linalg.spsolve((s + 0.1) * s * mass + (1 + s / 1000) * stiffness, push)[-2])
             for s in 1j * numpy.logspace(0, 3, 1000)]
    return gains[0], time.perf_counter() - start


def scipy_lattice(job: str) -> Result:
    """Reading the files is timed too. Every 50th frequency is solved, and the time is scaled up."""
    import numpy
    import scipy.io
    import scipy.linalg
    import scipy.sparse.linalg

    start = time.perf_counter()
    mass, stiffness = (scipy.io.mmread(f"lattice-{letter}.mtx").tocsc() for letter in "MK")
    if job == "modes":
        squares = scipy.sparse.linalg.eigsh(stiffness, 20, mass, sigma=0)[0]
        return numpy.sqrt(sorted(squares)).tolist(), time.perf_counter() - start
    if job == "step":
        squares, shapes = scipy.linalg.eigh(stiffness.toarray(), mass.toarray())
        decay, t = 0.1 + 5e-5 * squares, numpy.linspace(0, 1, 1001)[:, None]
        p, q = (-decay + sign * numpy.sqrt(decay**2 - squares + 0j) for sign in (1, -1))
        modal = (1 + (q * numpy.exp(p * t) - p * numpy.exp(q * t)) / (p - q)).real / squares
        return (modal @ shapes[-1] ** 2).tolist(), time.perf_counter() - start
    push, read = numpy.zeros(mass.shape[0], complex), time.perf_counter()
    push[-1] = 1
    gains = [abs(scipy.sparse.linalg.splu((s + 0.2) * s * mass + (1 + 1e-4 * s) * stiffness).solve(push)[-1])
             for s in 1j * numpy.geomspace(1, 60, 1000)[::50]]
    return gains, read - start + 50 * (time.perf_counter() - read)


def scipy_step(count: str, path: str = "") -> Result:
    import numpy
    import scipy.signal

    times = numpy.linspace(0, 50, int(count))
    start = time.perf_counter()
    _, values = scipy.signal.step(quarter_car(350, 80000), T=times)
    if path:
        numpy.savetxt(path, numpy.column_stack([times, values]), delimiter=",")
    return values[len(values) // 10], time.perf_counter() - start


def control_sweep(points: str) -> Result:
    import control

    found = []
    start = time.perf_counter()
    for bs, ks in json.loads(points):
        system = control.tf(*quarter_car(bs, ks))
        found.append([bool(max(system.poles().real) < 0), control.step_info(system)["Peak"]])
    return found, time.perf_counter() - start


def steps_in_turn(path: str) -> Result:
    """Each side gives 600 responses, each with another damper. They take turns at 200 of them,
    so that both meet the machine in the same state. The answer also holds the peer's time."""
    import control
    import msd
    import numpy

    car, times = msd.load(path), numpy.linspace(0, 10, 1000)
    sides = [lambda bs: car.set(bs=bs).step(times)["body"],
             lambda bs: control.step_response(control.tf(*quarter_car(bs, 80000)), times).outputs]
    seconds, last = [0.0, 0.0], [[], []]
    for first, end in (380, 400), (400, 600), (600, 800), (800, 1000):
        for k, step in enumerate(sides):
            start = time.perf_counter()
            bodies = [step(bs) for bs in range(first, end)]
            # The first turn only warms up.
            seconds[k] += (time.perf_counter() - start) / 600 * (first >= 400)
            last[k] = bodies[-1].tolist()
    return [*last, seconds[1]], seconds[0]


def page_slider(path: str) -> Result:
    """The median of 40 moves, with the animation playing."""
    import statistics
    from pathlib import Path

    sys.path.append(str(Path(__file__).resolve().parents[1] / "view"))
    from served import MOVE_SLIDER, chromium, serving

    with serving(path) as address, chromium() as browser:
        browser.get(address)
        time.sleep(2)
        waits = [browser.execute_async_script(MOVE_SLIDER, "bs", place) for place in range(1, 120, 3)]
    return waits, statistics.median(waits) / 1000


def motion_problem(name: str) -> tuple[Any, float, list[float], list[str]]:
    """The rates, the end, the start, and the methods that are worth trying."""
    import math

    import numpy

    def car(t: float, y: Any) -> list[float]:
        body, up, wheel, rise = y
        speed, travel = rise - up, wheel - body
        damper = (3750 * speed if speed > -0.2 else -750 + 1500 * (speed + 0.2)) if speed < 0 else (
            1900 * speed if speed < 0.2 else 380 + 800 * (speed - 0.2))
        strut = 22e3 * travel + damper + 250e3 * (max(travel - 0.045, 0) - max(-travel - 0.07, 0))
        tyre = max(190e3 * (0.06 * math.sin(9 * t) - wheel), -362 * 9.81)
        return [up, strut / 320, rise, (tyre - strut) / 42]

    def chain(t: float, y: Any) -> Any:
        stretch = numpy.diff(y[:100], prepend=0)
        pull = stretch + stretch**3
        return numpy.concatenate([y[100:], numpy.diff(pull, append=0.3 * math.sin(t)) - 0.01 * y[100:]])

    def pendulums(t: float, y: Any) -> list[float]:
        a, b, p, q = y
        sine, cosine = math.sin(a - b), math.cos(a - b)
        upper, lower = -sine * q * q - 19.62 * math.sin(a), sine * p * p - 9.81 * math.sin(b)
        determinant = 2 - cosine * cosine
        return [p, q, (upper - cosine * lower) / determinant, (2 * lower - cosine * upper) / determinant]

    problems: dict[str, tuple[Any, float, list[float], list[str]]] = {
        "duffing": (lambda t, y: [y[1], math.cos(1.2 * t) - 0.1 * y[1] - y[0] - y[0] ** 3], 1e4, [0, 0], ["LSODA"]),
        "double pendulum": (pendulums, 1000, [0.5, 0.5, 0, 0], ["DOP853"]),
        "car": (car, 200, [0] * 4, ["LSODA", "DOP853"]),
        "van der Pol": (lambda t, y: [y[1], 1000 * (1 - y[0] ** 2) * y[1] - y[0]], 1e5, [2, 0], ["LSODA"]),
        "chain": (chain, 1000, [0] * 200, ["DOP853", "LSODA"]),
    }
    return problems[name]


def scipy_motion(name: str, reference: str, allowed: str) -> Result:
    """The quickest method, each at the loosest tolerance that brings the first state's end within
    `allowed` of the reference."""
    import scipy.integrate

    rates, end, first, methods = motion_problem(name)
    best = (0.0, 1e9)
    for method in methods:
        for digits in range(3, 14):
            start = time.perf_counter()
            value = scipy.integrate.solve_ivp(rates, (0, end), first, method, [end],
                                              rtol=10.0**-digits, atol=10.0**(-digits - 2)).y[0, -1]
            seconds = time.perf_counter() - start
            if abs(value - float(reference)) <= float(allowed) and seconds < best[1]:
                best = (value, seconds)
            if seconds >= best[1]:
                break
    return best


def scipy_spectrum(record: str, periods: str) -> Result:
    import numpy
    import scipy.signal

    times, shaking = numpy.loadtxt(record, delimiter=",", skiprows=1).T
    start = time.perf_counter()
    peaks = [abs(scipy.signal.lsim(([-1], [1, 0.1 * w, w * w]), shaking, times)[1]).max()
             for w in 2 * numpy.pi / numpy.array(json.loads(periods))]
    return peaks, time.perf_counter() - start


def control_peaks(points: str) -> Result:
    import control

    start = time.perf_counter()
    peaks = [float(control.linfnorm(control.tf(*quarter_car(bs, ks)))[0]) for bs, ks in json.loads(points)]
    return peaks, time.perf_counter() - start


def numpy_tolerances(points: str) -> Result:
    """The lowest frequency of a block on four mounts, for each row of their factors."""
    import numpy

    factors = numpy.loadtxt(points, delimiter=",", skiprows=1)[:, :4]
    mass = numpy.array([40, 40, 40, 0.9, 1.6, 2])
    mounts = [sum(k * numpy.outer(way, way) for k, way in [
        (90000, [0, 0, 1, b, -a, 0]), (45000, [1, 0, 0, 0, -0.12, -b]), (45000, [0, 1, 0, 0.12, 0, a])])
        for a in (0.3, -0.2) for b in (0.18, -0.12)]
    scaled = (numpy.array(mounts) / mass[:, None]).reshape(4, 36)
    matrix, lowest = numpy.eye(12, k=6), []
    start = time.perf_counter()
    for row in factors:
        matrix[6:, :6] = -(row @ scaled).reshape(6, 6)
        matrix[6:, 6:] = 0.15 / (30 * numpy.pi) * matrix[6:, :6]
        lowest.append(abs(numpy.linalg.eigvals(matrix)).min())
    return lowest, time.perf_counter() - start


def numpy_log(path: str) -> Result:
    import numpy

    start = time.perf_counter()
    values = numpy.loadtxt(path, delimiter=",", skiprows=1, usecols=(0, 1))
    return values[0, 1], time.perf_counter() - start


if __name__ == "__main__":
    jobs: dict[str, Any] = {
        job.__name__: job
        for job in (sympy_transfer, numpy_poles, scipy_modes, scipy_frequency, scipy_step, control_sweep,
                    sympy_links, scipy_riccati, scipy_motion, scipy_spectrum, control_peaks, control_frequency,
                    scipy_lattice, numpy_tolerances, numpy_log, steps_in_turn, page_slider)
    }
    answer, seconds = jobs[sys.argv[1]](*sys.argv[2:])
    print(json.dumps({"answer": answer, "seconds": seconds}))
