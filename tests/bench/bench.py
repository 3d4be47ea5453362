"""Runs the installed tools beside their peers, checks that they agree, and prints the ratios.

usage: bench.py BINDIR SAMPLE-PROGRAM EXAMPLES [WORD]

With WORD, only the jobs whose titles hold it are run. PEER_PYTHON names a Python with SciPy and
SymPy (default /usr/bin/python3), and CONTROL_PYTHON one with python-control. EARLIER_TOOLS names the
folder that holds the tools of release 1.1.0.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from models import network, text, write_lattice

PEER_PYTHON = os.environ.get("PEER_PYTHON", "/usr/bin/python3")
CONTROL_PYTHON = os.environ.get("CONTROL_PYTHON", PEER_PYTHON)


class Skipped(Exception):
    """The peer is not installed."""


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: Path

    def json(self) -> Any:
        return json.loads(self.output.read_text())


@dataclass
class Outcome:
    ours: Run
    theirs: Run
    agree: bool


def measure(*command: object, inside: bool = False) -> Run:
    """The median of 7 runs. A quick job is repeated for 4 s, since a shared machine's speed changes
    from one second to the next, and a slow one for only 10 s. With `inside`, the time is the one
    that the command reports for its work alone."""
    words = [str(word) for word in command]
    if not shutil.which(words[0]):
        raise Skipped(words[0])
    output = Path(tempfile.mkstemp(dir=".")[1])
    runs: list[Run] = []
    began = time.perf_counter()
    while not runs or time.perf_counter() - began < (10 if len(runs) < 7 else 4):
        with output.open("w") as stream:
            start = time.perf_counter()
            # The first run is under GNU time, which forks from a small process, so that Python's
            # own memory is not counted.
            wrapper = [] if runs else ["time", "-f%M", "-omemory"]
            subprocess.run([*wrapper, *words], stdout=stream, check=True,
                           stdin=subprocess.DEVNULL)
            run = Run(time.perf_counter() - start, int(Path("memory").read_text()) / 1024, output)
        if inside:
            run.seconds = run.json()["seconds"]
        runs.append(run)
    return Run(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs), output)


def require_module(python: str, module: str) -> None:
    if not shutil.which(python) or subprocess.run([python, "-c", f"import {module}"],
                                                  capture_output=True, check=False).returncode:
        raise Skipped(module)


def python_peer(python: str, module: str, *job: object) -> Run:
    require_module(python, module)
    return measure(python, Path(__file__).resolve().with_name("peers.py"), *job, inside=True)


def model(kind: str, size: int) -> Path:
    path = Path(f"{kind}-{size}.msd")
    path.write_text(text(kind, size))
    return path


def answer_of(*command: object) -> Any:
    words = [str(word) for word in command]
    return json.loads(subprocess.run([*words, "--format", "json"], capture_output=True, check=True).stdout)


def term_counts(path: Path) -> list[int]:
    """Every coefficient of a chain is 1, so the terms are counted by the signs between them."""
    ratio = answer_of("msd-tf", path)["transfer_functions"][0]
    return [sum(c.count(" + ") + 1 for c in ratio[part]) for part in ("num", "den")]


def same_poles(path: Path, theirs: list[complex], tolerance: float) -> bool:
    ours = [complex(p["re"], p["im"]) for p in answer_of("msd-poles", path)["system"]["poles"]]
    return len(ours) == len(theirs) and all(
        min(abs(p - q) for q in theirs) <= tolerance * abs(p) for p in ours)


def against_pari() -> Outcome:
    path, chain = model("symbolic", 10), network("symbolic", 10)
    symbols = ["s", *chain.masses, *(x for link in chain.links for x in (link.stiffness, link.damping))]
    rows = ";".join(",".join(row) for row in chain.matrix())
    Path("det.gp").write_text(
        f"M = [{rows}]; t = getwalltime(); d = matdet(M); t = getwalltime() - t;\n"
        f'printf("{{\\"seconds\\": %.3f, \\"answer\\": %d}}", t/1000.,'
        f" substvec(d, [{','.join(symbols)}], {[1] * len(symbols)})); quit\n")
    theirs = measure("gp", "-q", "-f", "-s", "4G", "det.gp", inside=True)
    return Outcome(measure("msd-tf", path), theirs, term_counts(path)[1] == theirs.json()["answer"])


def against_sympy() -> Outcome:
    theirs, path = python_peer(PEER_PYTHON, "sympy", "sympy_transfer", 6), model("symbolic", 6)
    return Outcome(measure("msd-tf", path), theirs, term_counts(path) == theirs.json()["answer"])


def against_numpy() -> Outcome:
    theirs, path = python_peer(PEER_PYTHON, "numpy", "numpy_poles", 500), model("chain", 500)
    poles = [complex(*p) for p in theirs.json()["answer"]]
    return Outcome(measure("msd-poles", path), theirs, same_poles(path, poles, 1e-7))


def against_state_space() -> Outcome:
    theirs = python_peer(CONTROL_PYTHON, "slycot", "control_frequency", 200)
    ours = measure("msd-freq", model("chain", 200), "--from=0.01", "--to=100", "--samples=1000", "--format=json")
    response = ours.json()["responses"][0]
    gains = zip([response["peak"]["gain"], *response["samples"]["gain"]], theirs.json()["answer"], strict=True)
    return Outcome(ours, theirs, all(abs(a / b - 1) < 1e-6 for a, b in gains))


def against_mpsolve(kind: str) -> Outcome:
    path = model(kind, 100)
    den = answer_of("msd-tf", "--numeric", path)["transfer_functions"][0]["den"]
    Path("p.pol").write_text(f"Monomial;\nReal;\nInteger;\nDegree={len(den) - 1};\n\n" + "\n".join(den[::-1]) + "\n")
    theirs = measure("mpsolve", "-Ga", "-o16", "-Ob", "p.pol")
    poles = [complex(*map(float, line.split())) for line in theirs.output.read_text().splitlines() if line.strip()]
    return Outcome(measure("msd-poles", path), theirs, same_poles(path, poles, 1e-13))


def against_eigh() -> Outcome:
    path = model("beam", 2000)
    theirs, ours = python_peer(PEER_PYTHON, "scipy", "scipy_modes", 2000), measure("msd-modes", path)
    slowest = float(ours.output.read_text().splitlines()[1].split()[1])
    return Outcome(ours, theirs, abs(slowest / theirs.json()["answer"] - 1) < 1e-3)


def against_splu() -> Outcome:
    path = model("beam", 2000)
    theirs = python_peer(PEER_PYTHON, "scipy", "scipy_frequency", 2000)
    ours = measure("msd-freq", path, "--from=1", "--to=1000", "--samples=1000", "--format=json")
    gain = ours.json()["responses"][0]["samples"]["gain"][0]
    return Outcome(ours, theirs, abs(gain / theirs.json()["answer"] - 1) < 1e-3)


def on_lattice(job: str, side: int, dimensions: int) -> Outcome:
    path = write_lattice(side, dimensions)
    theirs = python_peer(PEER_PYTHON, "scipy", "scipy_lattice", job)
    if job == "modes":
        ours = measure("msd-modes", path, "--output=q1", "--format=json")
        values = [mode["omega"] for mode in ours.json()["modes"]]
    elif job == "step":
        ours = measure("msd-sim", path, "--until=1", "--dt=0.001", "--tolerance=1e-6", "--format=json")
        values = ours.json()["columns"][f"q{side**dimensions}"]
    else:
        ours = measure("msd-freq", path, "--from=1", "--to=60", "--samples=1000", "--format=json")
        values = ours.json()["responses"][0]["samples"]["gain"][::50]
    wanted = theirs.json()["answer"]
    return Outcome(ours, theirs, all(abs(a - b) < 1e-6 * max(wanted) for a, b in zip(values, wanted, strict=True)))


def sample_command(car: Path, count: int) -> list[object]:
    return ["msd-step", car, "--output=body", "--until=50", f"--samples={count}", "--format=csv"]


def samples_to_csv(car: Path) -> Outcome:
    theirs = python_peer(PEER_PYTHON, "scipy", "scipy_step", 10**6, "scipy.csv")
    ours = measure(*sample_command(car, 10**6))
    value = float(ours.output.read_text().splitlines()[1 + 10**5].split(",")[1])
    return Outcome(ours, theirs, abs(value - theirs.json()["answer"]) < 1e-8)


def samples_to_array(car: Path, program: Path) -> Outcome:
    theirs = python_peer(PEER_PYTHON, "scipy", "scipy_step", 10**6)
    ours = measure(program, car, 10**6, inside=True)
    return Outcome(ours, theirs, abs(ours.json()["answer"] - theirs.json()["answer"]) < 1e-8)


def against_control(car: Path) -> Outcome:
    """The peer does 200 points spread over the grid, and its time is scaled up to all 100,000."""
    ours = measure("msd-sweep", car, "--vary=bs=200:20000:400", "--vary=ks=40000:160000:250",
                   "--measure=verdict,peak,final,peak_time,rise_time,settling_time,overshoot,undershoot")
    rows = [line.split(",") for line in ours.output.read_text().splitlines()[1:]]
    some = rows[::501]
    theirs = python_peer(CONTROL_PYTHON, "control", "control_sweep",
                         json.dumps([[float(row[0]), float(row[1])] for row in some]))
    theirs.seconds *= len(rows) / len(some)
    # The peer reads its peak off a grid.
    return Outcome(ours, theirs, all(
        stable == (row[2] == "stable") and abs(peak / float(row[3]) - 1) < 0.02
        for row, (stable, peak) in zip(some, theirs.json()["answer"])))


def module_against_control(car: Path) -> Outcome:
    """Both times are from one process, which is the last that was run."""
    both = python_peer(CONTROL_PYTHON, "control, msd", "steps_in_turn", car)
    ours, theirs, their_seconds = both.json()["answer"]
    return Outcome(Run(both.json()["seconds"], both.megabytes, both.output), Run(their_seconds, both.megabytes, both.output),
                   all(abs(a - b) < 1e-8 for a, b in zip(ours, theirs, strict=True)))


def imports() -> Outcome:
    require_module(CONTROL_PYTHON, "control, msd")
    return Outcome(measure(CONTROL_PYTHON, "-c", "import msd"), measure(CONTROL_PYTHON, "-c", "import control"), True)


def against_octave(one_mass: Path) -> Outcome:
    script = "pkg load control; [y, t] = step(tf(1, [1 1 20])); printf('[%.17g, %.17g]', t(20), y(20))"
    if not shutil.which("octave-cli") or subprocess.run(
            ["octave-cli", "-qfH", "--eval", "pkg load control"], capture_output=True, check=False).returncode:
        raise Skipped("octave-control")
    theirs = measure("octave-cli", "-qfH", "--eval", script)
    t, y = theirs.json()
    value = answer_of("msd-step", one_mass, f"--at={t}")["responses"][0]["samples"]["y"][0]
    return Outcome(measure("msd-step", "--check", one_mass), theirs, abs(value - y) < 1e-10)


def against_solve_ivp(name: str, allowed: float, end: float, *model: object) -> Outcome:
    """Each side gets the loosest tolerance that brings its end within `allowed`."""
    command = ["msd-sim", *model, f"--until={end}", f"--dt={end}"]

    def final(digits: int) -> float:
        return float(list(answer_of(*command, f"--tolerance=1e-{digits}")["columns"].values())[1][-1])

    reference = final(12)
    digits = next(d for d in range(3, 13) if abs(final(d) - reference) <= allowed)
    theirs = python_peer(PEER_PYTHON, "scipy", "scipy_motion", name, reference, allowed)
    return Outcome(measure(*command, f"--tolerance=1e-{digits}"), theirs, theirs.seconds < 1e9)


def links(count: int, cart: bool) -> str:
    """Pendulums in a row, in symbols on a cart, or else in numbers and let go from 0.5 rad."""
    if cart:
        return (f"input f; node x; point P0 = (x, 0); mass M at P0; force f on x; gravity (0, -g); for i in 1..{count};"
                "node q[i]; point P[i] = P[i-1] + l[i]*(sin(q[i]), -cos(q[i])); mass m[i] at P[i]; end")
    return (f"point P0 = (0, 0); gravity (0, -9.81); for i in 1..{count}; node q[i]; init q[i] = 0.5;"
            "point P[i] = P[i-1] + (sin(q[i]), -cos(q[i])); mass 1 at P[i]; end")


def against_kane() -> Outcome:
    """Both give the linear mass matrix, which is compared with every symbol 2."""
    theirs = python_peer(PEER_PYTHON, "sympy", "sympy_links", 8)
    ours = measure("msd-tf", "-e", links(8, True), "--equations", "--linearize", "--format=json")
    twos = dict.fromkeys(["M", *(f"{letter}{i}" for letter in "lm" for i in range(1, 9))], 2)
    mass = [[eval(entry.replace("^", "**"), twos) for entry in row] for row in ours.json()["equations"]["mass"]]
    return Outcome(ours, theirs, mass == theirs.json()["answer"])


def against_riccati(program: Path) -> Outcome:
    theirs, ours = python_peer(PEER_PYTHON, "scipy", "scipy_riccati", 100), measure(program, 100, inside=True)
    return Outcome(ours, theirs, abs(ours.json()["answer"] / theirs.json()["answer"] - 1) < 1e-8)


def rows_of(run: Run) -> list[list[float]]:
    return [[float(cell) for cell in line.split(",")] for line in run.output.read_text().splitlines()[1:]]


def against_earlier_release(tool: str, *arguments: object) -> Outcome:
    theirs = measure(Path(os.environ.get("EARLIER_TOOLS", "EARLIER_TOOLS"), tool), *arguments)
    ours = measure(tool, *arguments)
    return Outcome(ours, theirs, all(abs(a - b) <= 1e-3 * abs(b) for row, other in zip(rows_of(ours), rows_of(theirs), strict=True)
                                     for a, b in zip(row, other, strict=True)))


def against_eigvals() -> Outcome:
    ours = measure("msd-sweep", "-e", MOUNTS, *(f"--vary=t{k}=normal(1, 5%)" for k in range(1, 5)),
                   "--samples=100000", "--measure=frequency(1)")
    theirs = python_peer(PEER_PYTHON, "numpy", "numpy_tolerances", ours.output)
    return Outcome(ours, theirs, all(abs(row[4] / w - 1) < 1e-9 for row, w in zip(rows_of(ours), theirs.json()["answer"])))


def against_loadtxt(columns: int) -> Outcome:
    """Both read the time and one signal from a million rows."""
    with open("log.csv", "w") as log:
        log.write(",".join(["t", *(f"u{k}" for k in range(1, columns))]) + "\n")
        log.writelines(f"{i / 1000}" + f",{(i * 0.618 + 0.25) % 1:.9g}" * (columns - 1) + "\n" for i in range(10**6))
    ours = measure("msd-sim", "-e", "input u; output y = u", "--drive=@log.csv:u1", "--until=0", "--dt=1")
    theirs = python_peer(PEER_PYTHON, "numpy", "numpy_log", "log.csv")
    return Outcome(ours, theirs, rows_of(ours)[0][1] == theirs.json()["answer"])


def against_lsim(examples: Path) -> Outcome:
    """The peer does every tenth period, and sees only the samples, so its peaks are a little low."""
    ours = measure("msd-sweep", examples / "response-spectrum.msd", f"--drive=@{examples / 'tremor.csv'}",
                   "--vary=T=0.1:10:1000:log", "--measure=peak(x)")
    some = rows_of(ours)[::10]
    theirs = python_peer(PEER_PYTHON, "scipy", "scipy_spectrum", examples / "tremor.csv",
                         json.dumps([row[0] for row in some]))
    theirs.seconds *= 10
    return Outcome(ours, theirs, all(0.9 < peak / row[1] < 1 + 1e-7 for row, peak in zip(some, theirs.json()["answer"])))


def against_linfnorm(car: Path) -> Outcome:
    ours = measure("msd-sweep", car, "--vary=bs=200:20000:400", "--vary=ks=40000:160000:250", "--measure=peak_gain")
    rows = rows_of(ours)
    some = rows[::101]
    theirs = python_peer(CONTROL_PYTHON, "slycot", "control_peaks", json.dumps([row[:2] for row in some]))
    theirs.seconds *= len(rows) / len(some)
    return Outcome(ours, theirs, all(abs(peak / row[2] - 1) < 1e-6 for row, peak in zip(some, theirs.json()["answer"])))


ABSORBER = "input f; x'' + x + k*(x - y) + b*(x' - y') = f; 0.05*y'' + k*(y - x) + b*(y' - x') = 0"
MOUNTS = """input ab; output acc = z'' + ab; force -40*ab on z
param t1 = 1, t2 = 1, t3 = 1, t4 = 1, lag = 0.15/(2*pi*15)
param a1 = 0.3, a2 = 0.3, a3 = -0.2, a4 = -0.2, b1 = 0.18, b2 = -0.12, b3 = 0.18, b4 = -0.12
mass 40 at x; mass 40 at y; mass 40 at z; inertia 0.9 at rx; inertia 1.6 at ry; inertia 2 at rz
for i in 1..4
""" + "".join(f"spring t[i]*{k} from {way} to ground; damper t[i]*{k}*lag from {way} to ground\n" for k, way in [
    (90000, "z + b[i]*rx - a[i]*ry"), (45000, "x - 0.12*ry - b[i]*rz"), (45000, "y + 0.12*rx + a[i]*rz")]) + "end"
CUBIC_CHAIN = """input f; output x1; force f on x100; force -x1 - x1^3 on x1
for i in 1..100; mass 1 at x[i]; damper 0.01 from x[i] to ground; end
for i in 2..100; force (x[i-1] - x[i]) + (x[i-1] - x[i])^3 on x[i] - x[i-1]; end"""


FRICTIONS = """input f; output x300; force f on x300; spring 100 from x1 to ground
for i in 1..300; mass 1 at x[i]; friction 0.1 from x[i] to ground; end
for i in 2..300; spring 100 from x[i] to x[i-1]; end"""
STOPS = """gravity 10; output x1; mass 1 at x1; stop rigid from x1 to ground gap 0.01 restitution 0.5
for i in 2..n; mass 1 at x[i]; stop rigid from x[i] to x[i-1] gap 0.01 restitution 0.5; end"""
SWEEP = "sin(3*t + 20*sin(t/9))"


def shaken(examples: Path, rows: int) -> Path:
    """A log of one mass under SWEEP."""
    path = Path(f"shaken-{rows}.csv")
    with path.open("w") as stream:
        subprocess.run(["msd-sim", examples / "one-mass.msd", f"--drive={SWEEP}", "--dt=0.01",
                        f"--until={rows // 100}"], stdout=stream, check=True)
    return path


def growing_jobs(examples: Path) -> list[tuple[str, int, Callable[[int], list[object]]]]:
    """Each has a usual size, and is run at that and at ten times it."""
    car, mass = examples / "quarter-car.msd", examples / "one-mass.msd"
    return [
        ("msd-poles, masses", 50, lambda n: ["msd-poles", model("chain", n)]),
        ("msd-step to CSV, rows", 10**6, lambda n: sample_command(car, n)),
        ("msd-sim --save, rows", 10**6, lambda n: [
            "msd-sim", mass, "--dt=1e-5", f"--until={n // 10**5}", "--save=rows.mat"]),
        ("msd-sim, stick-slip, seconds", 10**4, lambda n: [
            "msd-sim", examples / "stick-slip.msd", f"--until={n}", "--dt=1"]),
        ("msd-sim --plot, rows", 10**5, lambda n: [
            "msd-sim", mass, "--dt=1e-4", f"--until={n // 10**4}", "--plot=rows.png"]),
        ("msd-tune, rows of a drive", 10**3, lambda n: [
            "msd-tune", mass, f"--drive=@{shaken(examples, n)}:f", "--vary=b=0.1:10", "--minimize=peak(x) + b/50", f"--until={n / 100}"]),
        ("msd-fit, rows", 10**4, lambda n: [
            "msd-fit", mass, shaken(examples, n), "--fit=m,b,k", f"--drive={SWEEP}"]),
        ("msd-draw, masses", 100, lambda n: ["msd-draw", model("chain", n), "--plot=chain.svg"]),
        ("msd-report, masses", 10, lambda n: ["msd-report", model("chain", n), "--save=chain.html"]),
    ]


def compare(title: str, target: float, job: Callable[[], Outcome]) -> bool:
    try:
        o = job()
    except Skipped as missing:
        print(f"{title:44} skipped: no {missing}")
        return True
    ratio = o.theirs.seconds / o.ours.seconds
    print(f"{title:44}{o.ours.seconds:9.3g}{o.ours.megabytes:6.0f}{o.theirs.seconds:10.3g}"
          f"{o.theirs.megabytes:6.0f}{ratio:9.2f}{target:8.4g}  {'met' if ratio >= target else 'MISSED'}"
          f"{'' if o.agree else ', ANSWERS DIFFER'}", flush=True)
    return o.agree


def alone(title: str, *command: object) -> None:
    run = measure(*command)
    print(f"{title:44}{run.seconds:9.3g}{run.megabytes:6.0f}", flush=True)


def run_all(program: Path, examples: Path, word: str) -> bool:
    car = examples / "quarter-car.msd"
    servo = ["msd-tune", examples / "servo.msd", "--vary=kp=1:10", "--vary=ki=10:200", "--vary=kd=0.01:0.1"]
    comparisons: list[tuple[str, float, Callable[[], Outcome]]] = [
        ("msd-tf, symbolic 10 / PARI", 8, against_pari),
        ("msd-tf, symbolic 6 / SymPy", 50, against_sympy),
        ("msd-poles, chain 500 / NumPy", 1, against_numpy),
        ("msd-freq, chain 200 / python-control", 3, against_state_space),
        ("msd-poles, chain 100 / MPSolve", 4, partial(against_mpsolve, "chain")),
        ("msd-poles, mirror 100 / MPSolve", 1.5, partial(against_mpsolve, "mirror")),
        ("msd-modes, beam 2000 / SciPy", 1, against_eigh),
        ("msd-freq, beam 2000 / SciPy", 0.1, against_splu),
        ("lattice: 20 modes of a square / eigsh", 1.5, partial(on_lattice, "modes", 224, 2)),
        ("lattice: 20 modes of a cube / eigsh", 8, partial(on_lattice, "modes", 37, 3)),
        ("lattice: 1,000 frequencies / splu", 50, partial(on_lattice, "frequencies", 224, 2)),
        ("lattice: a step / eigh", 2, partial(on_lattice, "step", 44, 2)),
        ("1e6 samples to CSV / SciPy", 60, partial(samples_to_csv, car)),
        ("1e6 samples to an array / SciPy", 1000, partial(samples_to_array, car, program)),
        ("msd-sweep, 1e5 points / python-control", 1000, partial(against_control, car)),
        ("msd-step --check, cold / Octave", 10, partial(against_octave, examples / "one-mass.msd")),
        ("design: 1,000 periods / lsim", 50, partial(against_lsim, examples)),
        ("design: 1e5 peak gains / linfnorm", 100, partial(against_linfnorm, car)),
        ("nonlinear: Duffing / LSODA", 25, partial(
            against_solve_ivp, "duffing", 1e-9, 1e4, "-e", "x'' + 0.1*x' + x + x^3 = cos(1.2*t)")),
        ("nonlinear: car with stops / SciPy", 10, partial(
            against_solve_ivp, "car", 1e-10, 200, examples / "car-with-stops.msd", "--drive=0.06*sin(9*t)")),
        # The others are held to 1e-9 of the motion's size. Here LSODA cannot reach that.
        ("nonlinear: van der Pol / SciPy", 10, partial(
            against_solve_ivp, "van der Pol", 2e-8, 1e5, "-e", "x'' - 1000*(1 - x^2)*x' + x = 0; init x = 2")),
        ("nonlinear: 100 cubic springs / SciPy", 10, partial(
            against_solve_ivp, "chain", 3e-10, 1000, "-e", CUBIC_CHAIN, "--drive=0.3*sin(t)")),
        ("control: Riccati, 200 states / SciPy", 2, partial(against_riccati, program.with_name("riccati"))),
        ("control: 20 steps of a servo / 1.1.0", 10, partial(
            against_earlier_release, "msd-sweep", examples / "servo.msd", "--vary=kp=3:6:20",
            "--measure=overshoot,settling_time")),
        ("design: RMS of 1,296 sets of mounts / 1.1.0", 10, partial(
            against_earlier_release, "msd-sweep", "-e", MOUNTS, *(f"--vary=t{k}=0.85:1.15:6" for k in range(1, 5)),
            "--psd=4", "--psd-band=20Hz:2000Hz", "--measure=random_rms(acc)")),
        ("Python: set and step / python-control", 20, partial(module_against_control, car)),
        ("Python: import / python-control", 1, imports),
        ("laboratory: 1e5 tolerances / eigvals", 5, against_eigvals),
        ("laboratory: 1e6 rows of 3 / loadtxt", 1, partial(against_loadtxt, 3)),
        ("laboratory: 1e6 rows of 15 / loadtxt", 1, partial(against_loadtxt, 15)),
        ("mechanics: 8 links in symbols / SymPy", 100, against_kane),
        ("mechanics: double pendulum / DOP853", 25, partial(
            against_solve_ivp, "double pendulum", 1e-9, 1000, "-e", links(2, False))),
    ]
    singles: list[tuple[str, list[object]]] = [
        ("control: tune it to a margin", [*servo, "--break=u", "--maximize=bandwidth", "--subject-to=phase_margin > 45"]),
        ("control: tune it to a step", [*servo, "--minimize=settling_time", "--subject-to=overshoot < 25"]),
        ("mechanics: 10 links", ["msd-sim", "-e", links(10, False), "--until=1000", "--dt=1"]),
        ("mechanics: 300 frictions", ["msd-sim", "-e", FRICTIONS, "--drive=5*sin(3*t)", "--until=10"]),
        ("mechanics: 30 stops", ["msd-sim", "-e", STOPS, "--set=n=30", "--until=2"]),
        ("mechanics: 100 stops", ["msd-sim", "-e", STOPS, "--set=n=100", "--until=2"]),
        ("msd-tf --nested, symbolic 100", ["msd-tf", "--nested", model("symbolic", 100)]),
        ("msd-step, chain 500", ["msd-step", model("chain", 500)]),
        ("msd-poles, 1/(s + 1)^10000", ["msd-poles", "-e", "1/(s + 1)^10000"]),
        ("design: msd-tune, absorber", ["msd-tune", "-e", ABSORBER, "--vary=k=0.01:0.1", "--vary=b=0.001:0.05",
                                        "--minimize=peak_gain(x)"]),
        ("design: 1e5 points under sqrt and pi", ["msd-sweep", "-e", "param w = 2*pi*sqrt(k); 1/(s^2 + z*w*s + w^2)",
                                                  "--vary=k=1:9:400", "--vary=z=0.1:1.9:250", "--measure=overshoot"])]
    for kind, size in ("chain", 200), ("mirror", 100), ("undamped", 100), ("grid", 10):
        for tool in "msd-step --check", "msd-freq", "msd-modes":
            singles.append((f"{tool}, {kind} {size}", [*tool.split(), model(kind, size)]))
    singles += [(f"{tool}, beam 100", [tool, model("beam", 100)]) for tool in ("msd-poles", "msd-freq")]
    singles.append(("msd-sim, beam 2000", ["msd-sim", model("beam", 2000), "--until=10", "--dt=0.01"]))
    for tool in "msd-modes", "msd-freq --samples=1000", "msd-sim --until=1000 --dt=1":
        singles.append((f"{tool.split()[0]}, chain 2000", [*tool.split(), model("chain", 2000)]))
    for title, usual, command_for in growing_jobs(examples):
        if word in f"growth: {title}":
            singles += [(f"growth: {title} {size}", command_for(size)) for size in (usual, 10 * usual)]

    print(f"{'':44}{'msd s':>9}{'MB':>6}{'peer s':>10}{'MB':>6}{'ratio':>9}{'target':>8}")
    agreed = [compare(*comparison) for comparison in comparisons if word in comparison[0]]
    for title, command in singles:
        if word in title:
            alone(title, *command)
    for side in (316, 1000) if word in "growth: lattice" else ():
        alone(f"growth: msd-modes, square of {side}", "msd-modes", write_lattice(side, 2))
    if word in "view: slider":
        try:
            seconds = python_peer(PEER_PYTHON, "selenium", "page_slider", car).seconds
            print(f"{'view: slider to plots, target 0.05':44}{seconds:9.3g}", flush=True)
        except Skipped as missing:
            print(f"{'view: slider':44} skipped: no {missing}")
    if word in "fit: absorbers":
        agreed.append(subprocess.run([PEER_PYTHON, Path(__file__).resolve().with_name("trials.py")], check=False).returncode == 0)
    return all(agreed)


def main() -> int:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    if not shutil.which("time"):
        sys.exit("the benchmarks need GNU time (Debian: time)")
    bindir, program, examples = (Path(argument).resolve() for argument in sys.argv[1:4])
    os.environ["PATH"] = f"{bindir}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        return 0 if run_all(program, examples, "".join(sys.argv[4:])) else 1


if __name__ == "__main__":
    sys.exit(main())
