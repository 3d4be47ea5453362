"""A model, and what can be asked of it."""

import ctypes
import math
import os
import warnings
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from . import _sources as sources
from . import _studies as studies
from ._jobs import aside, run
from ._library import Handle, doubles, lib, listed, view
from ._sources import Drive, Names, Value
from .errors import Error, ModelWarning
from .formulas import Response, TransferFunction
from .pictures import Page, Picture
from .results import Bode, Modes, Record, Result, Table, fields, read_table, repeated_roots

_VIEWS = {"schematic": 0, "values": 1, "free-body": 2, "blocks": 3}
_LAYOUTS = {None: 0, "sideways": 1, "upright": 2, "hanging": 3, "storeys": 4}


class _Root(ctypes.Structure):
    """msd_root."""

    _fields_ = (
        *((name, ctypes.c_double) for name in ("re", "im", "radius", "omega", "zeta")),
        ("multiplicity", ctypes.c_size_t),
    )


class _Mode(ctypes.Structure):
    """The start of msd_mode."""

    _fields_ = (
        *((name, ctypes.c_double) for name in ("omega", "period", "zeta", "effective_mass")),
        ("shape", ctypes.c_void_p),
        ("participation", ctypes.c_double),
    )


def _pair(system: Handle, input: str | None, output: str | None) -> tuple[int, int]:
    """Each is the first unless it is named."""
    index = ctypes.c_size_t()
    found = [0, 0]
    for k, (name, find) in enumerate(
        ((input, lib.system_find_input), (output, lib.system_find_output))
    ):
        if name is not None:
            find(ctypes.byref(index), system, name)
            found[k] = index.value
    return found[0], found[1]


def _choice(options: Mapping[Any, int], given: Any, what: str) -> int:
    if not isinstance(given, str | None) or given not in options:
        raise Error(
            f"{what} is one of {', '.join(repr(name) for name in options if name)}, not {given!r}"
        )
    return options[given]


def _read(parse: Callable[[], Handle]) -> Handle:
    """An unused parameter may yet be for a drive, but an unused input is a slip."""
    model = aside(parse)
    for name in sorted(
        {*listed(lib.model_unused_name, model)} & {*listed(lib.model_input_name, model)}
    ):
        advice = f"to push with it, add: force {name} on POSITION"
        warnings.warn(f"the input '{name}' is used nowhere; {advice}", ModelWarning, stacklevel=3)
    return model


class Model:
    """A model in msd's language. It never changes: `set` and the like give another."""

    def __init__(self, text: str, name: str = "<model>") -> None:
        if not isinstance(text, str):
            raise Error(f"a model is text, not {type(text).__name__}; for a file, use msd.load")
        self._handle: Handle = _read(lambda: lib.model_parse(text, str(name)))

    @classmethod
    def _of(cls, handle: Handle) -> "Model":
        model = cls.__new__(cls)
        model._handle = handle
        return model

    @classmethod
    def from_matrices(cls, M: Any, K: Any, C: Any = None, force: int | None = None) -> "Model":
        """M q'' + C q' + K q = 0, in q1, q2 and so on. The matrices may be SciPy's sparse ones.
        `force` puts an input f on the coordinate with that index, from 0."""
        reader = lib.reader_new()
        given = [
            ("mass", "M", M),
            ("spring", "K", K),
            *([("damper", "C", C)] if C is not None else []),
        ]
        sizes = {name: sources.add_matrix(reader, name, matrix) for _, name, matrix in given}
        if len(set(sizes.values())) > 1:
            raise Error(f"the matrices must be of one size, but have {sizes} rows")
        lines = [f"{element} @{name} at q" for element, name, _ in given]
        if force is not None:
            if not isinstance(force, int | np.integer) or not 0 <= force < sizes["M"]:
                raise Error(f"force must be an index below {sizes['M']}")
            lines += ["input f", f"force f on q{int(force) + 1}"]
        return cls._of(aside(lambda: lib.reader_parse(reader, "\n".join(lines), "<matrices>")))

    @classmethod
    def from_control(cls, system: Any) -> "Model":
        """From python-control. Its inputs are u, or u1, u2 and so on, and its outputs y likewise."""
        return cls(sources.text_of_system(system), "<system>")

    def __deepcopy__(self, memo: Any) -> "Model":
        return self

    def _changed(self, change: Any, *arguments: Any) -> "Model":
        copy = lib.model_copy(self._handle)
        change(copy, *arguments)
        return self._of(copy)

    def set(self, values: Mapping[str, Value] | None = None, /, **named: Value) -> "Model":
        """With these values. A plain number is SI, and text may have a unit: b="2 kN*s/m"."""

        copy = lib.model_copy(self._handle)
        for name, value in sources.by_name(values, named).items():
            if isinstance(value, str):
                lib.model_set(copy, f"{name} = {value}")
            else:
                lib.model_set_value(copy, str(name), value)
        return self._of(copy)

    def init(self, values: Mapping[str, Value] | None = None, /, **named: Value) -> "Model":
        """With these values before t = 0, as in init({"x": 0.1, "x'": 2})."""
        return self._changed(
            lib.model_set_init, sources.assignments(sources.by_name(values, named))
        )

    def feedback(self, input: str | None = None, output: str | None = None) -> "Model":
        """With unit negative feedback closed round it, from a new input r."""
        return self._changed(lib.model_close_loop, input, output)

    def break_loop(self, var: str) -> "Model":
        """Its loop gain at that var."""
        return self._changed(lib.model_break_loop, str(var))

    def linearize(self, **about: Value) -> "Model":
        """For small motions about the equilibrium nearest to its init, or to these values."""
        return self._changed(lib.model_linearize, sources.assignments(about))

    def pade(self, order: int) -> "Model":
        """With approximants in place of its delays."""
        return self._changed(lib.model_set_pade, order)

    @cached_property
    def _parameters(self) -> dict[str, float]:
        names = listed(lib.model_parameter_name, self._handle)
        return {name: lib.model_parameter_value(self._handle, k) for k, name in enumerate(names)}

    @property
    def parameters(self) -> Record:
        """In SI; NaN where there is no value."""
        return Record(self._parameters)

    @property
    def inputs(self) -> list[str]:
        return listed(lib.model_input_name, self._handle)

    @property
    def outputs(self) -> list[str]:
        return listed(lib.model_output_name, self._handle)

    def unit(self, name: str) -> str | None:
        """The SI unit of a parameter or a signal, if the model tells it."""
        unit: str | None = lib.model_unit(self._handle, str(name))
        return unit

    def tf(
        self, input: str | None = None, output: str | None = None, keep: Names = None
    ) -> TransferFunction:
        """From the first input to the first output, unless others are named. Parameters stay symbols
        unless they were set; with `keep`, only those do."""

        def derive(system: Handle) -> Handle:
            made: Handle = lib.transfer_new(system, *_pair(system, input, output))
            return made

        kept = None if keep is None else ",".join(sources.names(keep))
        return TransferFunction(
            run(self._handle, lambda model: derive(lib.system_new_symbolic(model, kept))),
            listed(lib.model_parameter_name, self._handle),
            lambda: run(self._handle, lambda model: derive(lib.system_new(model))),
            lambda: self.bode(input, output),
        )

    def state_space(self, input: Names = None, output: Names = None) -> Record:
        """The arrays `A`, `B`, `C` and `D`, and what the `states` are."""

        def work(model: Handle) -> Record:
            system = lib.system_new(model)
            inputs, outputs = (
                studies.chosen(system, "input", input),
                studies.chosen(system, "output", output),
            )
            form = lib.state_space_new(system, inputs, len(inputs), outputs, len(outputs))
            n = lib.state_space_size(form)
            matrices = [
                np.zeros((rows, columns))
                for rows in (n, len(outputs))
                for columns in (n, len(inputs))
            ]
            for k, matrix in enumerate(matrices):
                lib.state_space_values(matrix, form, k)
            return Record(
                {
                    **dict(zip("ABCD", matrices, strict=True)),
                    "states": [lib.state_space_state(form, k) for k in range(n)],
                }
            )

        return run(self._handle, work)

    def poles(self) -> np.ndarray:
        """Those of the whole system, by rising modulus, with any repeats."""
        poles = run(self._handle, lambda model: lib.poles_new(lib.system_new(model)))
        return repeated_roots(map(_Root.from_address, listed(lib.poles_get, poles)))

    def zeros(self, input: str | None = None, output: str | None = None) -> np.ndarray:
        def work(model: Handle) -> Handle:
            system = lib.system_new(model)
            made: Handle = lib.poles_new_transfer(
                lib.transfer_new(system, *_pair(system, input, output)), True
            )
            return made

        roots = run(self._handle, work)
        return repeated_roots(map(_Root.from_address, listed(lib.poles_get_zero, roots)))

    def verdict(self) -> str:
        """Exactly "stable", "marginal" or "unstable"."""
        poles = run(self._handle, lambda model: lib.poles_new(lib.system_new(model)))
        verdict: str = lib.verdict_name(lib.poles_verdict(poles))
        return verdict

    def stable_range(self, parameter: str) -> np.ndarray:
        """A row of (low, high) for each open interval of the parameter over which it is stable."""
        found = run(self._handle, lambda model: lib.range_new(model, str(parameter)))
        return np.array([view(address, 2) for address in listed(lib.range_get, found)]).reshape(
            -1, 2
        )

    def response(
        self,
        drive: Drive = None,
        input: str | None = None,
        output: str | None = None,
        band: float = 2,
    ) -> Response:
        """In closed form, to a drive in text, or else to a unit step."""

        def work(model: Handle) -> Response:
            sources.add_parameters(model, drive)
            system = lib.system_new(model)
            driven, shown = _pair(system, input, output)
            if drive is None and lib.system_input_count(system):
                made = lib.response_new_step(system, driven, shown, 0)
            else:
                made = lib.response_new(
                    system,
                    sources.new_drive({input: drive} if isinstance(drive, str) else drive),
                    shown,
                    0,
                )
            short = lib.response_short_form(made)
            found = fields(lambda report: lib.report_exact_response(report, short, made, band))[
                "responses"
            ][0]
            exact = found.exact_form.cases[0] if short else None
            return Response(
                {
                    "formula": exact.formula if exact and not exact.definitions else found.formula,
                    **found.metrics,
                },
                made,
                band,
            )

        return run(self._handle, work)

    def _motion(
        self, t: Any, drive: Drive, hold: bool, tolerance: float | None, road: Any, seed: int
    ) -> Table:
        times = None if t is None else doubles(t, "t")

        def run_on(model: Handle, system: Handle) -> Table:
            driven = None if drive is None else sources.new_drive(drive, times, hold)
            if road is not None:
                lib.drive_set_road(driven, *sources.band_of(model, road), seed)
            simulation = lib.simulation_new(system, driven)
            if times is not None:
                lib.simulation_set_times(simulation, times, len(times))
            if tolerance is not None:
                lib.simulation_set_tolerance(simulation, tolerance)
            first, *columns = read_table(lib.simulation_run(simulation)).items()
            count = lib.system_output_count(system)
            return Table(
                dict(columns[:count]),
                self.unit,
                t=first[1] if times is None else times,
                inputs=Record(dict(columns[count:])),
            )

        def work(model: Handle) -> Table:
            sources.add_parameters(model, drive)
            return run_on(model, lib.system_new(model))

        def work_if_linear(model: Handle) -> Table | None:
            system = lib.system_new(model)
            return (
                run_on(model, system)
                if lib.system_is_linear(system) and not lib.system_has_delay(system)
                else None
            )

        # A step of a small linear model takes less time than a thread does to start.
        small = (
            drive is None
            and times is not None
            and len(times) <= 10000
            and lib.model_unknown_count(self._handle) <= 12
        )
        return (run(self._handle, work_if_linear, quick=True) if small else None) or run(
            self._handle, work
        )

    def step(self, t: Any = None, input: str | None = None) -> Table:
        """The outputs at the times t, after a unit step in one input. Without t it chooses them."""
        return self._motion(t, None if input is None else {input: "1"}, False, None, None, 1)

    def simulate(
        self,
        t: Any = None,
        drive: Drive = None,
        *,
        hold: bool = False,
        tolerance: float | None = None,
        psd_band: Any = None,
        seed: int = 1,
    ) -> Table:
        """The outputs at the times t. A drive is text, an array over t, a pair (times, values), or a dict
        of these by input. With none the motion is free. `psd_band` and `seed` are for a road."""
        return self._motion(
            t, drive if sources.by_input(drive) else "0", hold, tolerance, psd_band, seed
        )

    def frequency_response(
        self, omega: Any, input: str | None = None, output: str | None = None
    ) -> np.ndarray:
        """A complex array of the shape of omega."""
        at = doubles(omega, "omega", None)
        if (at < 0).any():
            raise Error("omega cannot be negative")

        def work(model: Handle) -> np.ndarray:
            system, top = lib.system_new(model), float(at.max(initial=0)) or math.nan
            response = lib.frequency_new_up_to(system, *_pair(system, input, output), 0, top)
            if top > lib.frequency_highest(response):
                raise Error(f"this response ends at {lib.frequency_highest(response):g} rad/s")
            values = np.empty(at.shape, dtype=complex)
            lib.frequency_sample(values, response, at, at.size)
            return values

        return run(self._handle, work)

    def bode(
        self, input: str | None = None, output: str | None = None, margins: bool = False
    ) -> Bode:
        """Arrays `omega`, `gain` and `phase` in degrees, with `dc_gain`, `peak` and `bandwidth`."""

        def work(model: Handle) -> Bode:
            system = lib.system_new(model)
            response = lib.frequency_new(system, *_pair(system, input, output), int(bool(margins)))
            low, high = ctypes.c_double(math.nan), ctypes.c_double(math.nan)
            lib.frequency_choose_range(ctypes.byref(low), ctypes.byref(high), response)
            grid = np.empty(lib.frequency_grid_count(response) + 2)
            count = lib.frequency_grid_between(grid, response, low.value, high.value)
            found = dict(
                fields(lambda report: lib.report_frequency(report, response, grid, count))[
                    "responses"
                ][0]
            )
            samples = found.pop("samples")
            dc_gain, peak_gain, peak_omega, _ = view(lib.frequency_gains(response), 4).tolist()
            return Bode(
                {
                    **found,
                    "dc_gain": dc_gain,
                    "peak": Record({"gain": peak_gain, "omega": peak_omega}),
                    **{key: samples[key] for key in ("omega", "gain", "phase")},
                }
            )

        return run(self._handle, work)

    def margins(self, input: str | None = None, output: str | None = None) -> Record:
        """Of the model as a loop gain: lists of `gain` and `phase` margins, each with its `omega`; the
        `delay` margin; and the verdict `closed_loop`."""
        margins: Record = self.bode(input, output, True).margins
        return margins

    def random_rms(
        self,
        psd: Any,
        input: str | None = None,
        output: str | None = None,
        *,
        psd_band: Any = None,
        weight: str | None = None,
    ) -> float:
        """Under a one-sided density per Hz: a number, text, or a pair (omega, density)."""

        def work(model: Handle) -> float:
            system, spectrum = (
                lib.system_new(model),
                sources.new_spectrum(model, psd, psd_band, weight),
            )
            driven, order, rms = ctypes.c_size_t(), ctypes.c_size_t(), ctypes.c_double()
            if input is not None:
                lib.model_find_input(ctypes.byref(driven), ctypes.byref(order), model, input)
            lib.spectrum_set_derivative(spectrum, order.value)
            lib.frequency_rms(
                ctypes.byref(rms),
                None,
                lib.frequency_new(system, driven.value, _pair(system, None, output)[1], 0),
                spectrum,
            )
            return rms.value

        return run(self._handle, work)

    def modes(self, count: int | None = None, *, passive: bool = False) -> Modes:
        """The undamped modes, slowest first and of unit modal mass. A large model gives 20."""

        def work(model: Handle) -> Modes:
            lib.model_set_passive(model, passive)
            system = lib.system_new(model)
            made = lib.modes_new(system) if count is None else lib.modes_new_lowest(system, count)
            found, nodes = (
                [_Mode.from_address(address) for address in listed(lib.modes_get, made)],
                listed(lib.modes_node_name, made),
            )
            arrays = {
                key: np.array([getattr(mode, key) for mode in found])
                for key in ("omega", "zeta", "effective_mass", "participation")
            }
            modes = Modes(
                {
                    **arrays,
                    "shapes": np.array([view(mode.shape, len(nodes)) for mode in found]).T,
                    "nodes": nodes,
                }
            )
            modes._handle = made
            return modes

        return run(self._handle, work)

    def sweep(
        self,
        vary: Mapping[str, Any],
        measure: Names = None,
        subject_to: Names = None,
        *,
        samples: int = 1000,
        orders: Any = None,
        **how: Any,
    ) -> Table:
        """Measures at each point. A parameter takes an array, (FROM, TO, COUNT), or text such as
        "normal(40 kN/m, 5%)". `how` is the scenario: drive, psd, until and so on."""
        return run(
            self._handle,
            lambda model: studies.sweep(model, vary, measure, subject_to, samples, orders, how),
        )

    def tune(
        self,
        vary: Mapping[str, Any],
        minimize: str | None = None,
        maximize: str | None = None,
        subject_to: Names = None,
        **how: Any,
    ) -> Result:
        """The best `parameters` within their (LOW, HIGH), and the `model` that has them."""
        result = run(
            self._handle,
            lambda model: studies.tune(model, vary, minimize, maximize, subject_to, how),
        )
        return self._with_model(result, how.get("drive"))

    def fit(
        self,
        data: Any,
        parameters: Names,
        *,
        columns: Mapping[str, str | int] | None = None,
        drive: Drive = None,
        hold: bool = False,
        window: tuple[Value, Value] = (0, math.inf),
        input: str | None = None,
        output: Names = None,
        seed: int = 1,
        log_step: float = 0,
        encoding: str | None = None,
        sheet: str | None = None,
    ) -> Result:
        """The `parameters` that suit a log, their `std_errors`, and the `model` that has them. The log is
        a path, or arrays by name with "t", or with "omega" for frequency responses."""

        def work(model: Handle) -> Result:
            sources.add_parameters(model, drive)
            log = sources.new_log(data, sources.in_unit(model, log_step, "s"), encoding, sheet)
            return studies.fit(
                model,
                log,
                parameters,
                columns or {},
                sources.new_drive(drive, hold=hold),
                window,
                input,
                output,
                seed,
            )

        return self._with_model(run(self._handle, work), drive)

    def _with_model(self, result: Result, drive: Drive) -> Result:
        result._values["model"] = self._changed(sources.add_parameters, drive).set(
            result.parameters
        )
        return result

    def design(
        self,
        place: Any = None,
        observer: Any = None,
        *,
        lqr: Any = None,
        effort: Any = None,
        input: Names = None,
        output: Names = None,
    ) -> Result:
        """State feedback `K` from poles or from diagonal weights, and an observer's `L`. With neither it
        gives the ranks `controllable` and `observable`."""
        result = run(
            self._handle,
            lambda model: studies.design(model, place, observer, lqr, effort, input, output),
        )
        if result.get("closed_loop"):
            result._values["closed_loop"] = Model(result.closed_loop, "<closed loop>")
        return result

    def draw(
        self,
        view: str = "schematic",
        *,
        layout: str | None = None,
        animate: bool = False,
        mode: int | None = None,
        drive: Drive = None,
        until: Value = math.nan,
    ) -> Picture:
        """The view is "schematic", "values", "free-body" or "blocks". An SVG can move with a response, or
        with a mode, which counts from 0."""

        def work(model: Handle) -> Picture:
            sources.add_parameters(model, drive)
            drawing = lib.drawing_new_turned(
                model, _choice(_VIEWS, view, "view"), _choice(_LAYOUTS, layout, "layout"), None
            )
            if mode is not None:
                lib.drawing_animate_mode(drawing, mode)
            elif animate or drive is not None:
                lib.drawing_animate(
                    drawing, sources.new_drive(drive), sources.in_unit(model, until, "s")
                )
            return Picture(
                lambda terminal: lib.drawing_script(drawing, terminal), lib.drawing_svg(drawing)
            )

        return run(self._handle, work)

    def report(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        title: str = "Model",
        drive: Drive = None,
        until: Value = 0,
        input: Names = None,
        output: Names = None,
        hertz: bool = False,
    ) -> Page:
        """One HTML page with all of it, which is also saved if there is a path."""
        if path is not None and Path(path).suffix.lower() not in (".html", ".htm"):
            raise Error("a report is saved as .html; msd-report also writes LaTeX")
        page = run(
            self._handle,
            lambda model: studies.page(model, str(title), drive, until, input, output, hertz),
        )
        if path is not None:
            page.save(path)
        return page

    def _repr_svg_(self) -> str | None:
        try:
            return self.draw().svg
        except Error:
            return None

    def __repr__(self) -> str:
        def some(items: list[str]) -> str:
            return ", ".join(items[:8]) + ", ..." * (len(items) > 8) or "none"

        names = listed(lib.model_parameter_name, self._handle)[:9]
        values = [lib.model_parameter_value(self._handle, k) for k in range(len(names))]
        settings = [
            name if math.isnan(value) else f"{name}={value:.6g}"
            for name, value in zip(names, values, strict=True)
        ]
        return f"<msd.Model: inputs {some(self.inputs)}; outputs {some(self.outputs)}; parameters {some(settings)}>"


def load(path: str | os.PathLike[str]) -> Model:
    """The model in a file."""
    if path is None:
        raise Error("expected a path")
    return Model._of(_read(lambda: lib.model_read(path)))


def modal_test(data: Any, count: int, *, band: Any = (0, math.inf), output: Names = None) -> Result:
    """The lowest modes in measured frequency responses: `omega`, `zeta`, `shapes` and `nodes`."""
    return run(
        Model("mass 1 at x")._handle,
        lambda like: studies.modal_test(
            like, sources.new_log(data), count, band, sources.names(output)
        ),
    )
