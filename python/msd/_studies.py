"""Sweeps, tunings, fits, designs and pages. Each takes a model that it may change."""

import ctypes
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _sources as sources
from ._library import Handle, doubles, encode, lib, strings
from .errors import Error
from .pictures import Page, Picture, gnuplot
from .results import (
    HTML,
    MODEL_TEXT,
    TEXT,
    VERDICTS,
    Record,
    Result,
    Table,
    Writer,
    fields,
    read_table,
    repeated_roots,
    written,
)

_PLAIN_IS_SI = 1
_SCENARIO = {
    "input",
    "output",
    "drive",
    "hold",
    "until",
    "start",
    "psd",
    "psd_band",
    "weight",
    "loop",
    "band",
    "deviation",
    "seed",
    "jobs",
}


def _prepare(model: Handle, how: Mapping[str, Any]) -> None:
    if unknown := how.keys() - _SCENARIO:
        raise TypeError(
            f"there is no option {min(unknown)!r}; there are {', '.join(sorted(_SCENARIO))}"
        )
    lib.model_set_conventions(model, _PLAIN_IS_SI)
    sources.add_parameters(model, how.get("drive"))


def _describe(scenario: Handle | int, model: Handle, how: Mapping[str, Any]) -> None:
    for key, setter in (
        ("input", lib.scenario_set_input),
        ("output", lib.scenario_set_output),
        ("loop", lib.scenario_set_loop),
    ):
        if how.get(key) is not None:
            setter(scenario, how[key])
    if how.get("drive") is not None:
        drive = sources.new_drive(how["drive"], hold=how.get("hold", False))
        if how.get("psd_band") is not None and "road(" in str(how["drive"]):
            lib.drive_set_road(drive, *sources.band_of(model, how["psd_band"]), how.get("seed", 1))
        lib.scenario_set_drive(scenario, drive)
    for key, unit, setter in (
        ("until", "s", lib.scenario_set_end),
        ("start", "s", lib.scenario_set_from),
        ("band", "%", lib.scenario_set_band),
    ):
        if how.get(key) is not None:
            setter(scenario, sources.in_unit(model, how[key], unit))
    for name, psd in sources.by_input(how.get("psd")).items():
        lib.scenario_add_spectrum(
            scenario,
            name or how.get("input"),
            sources.new_spectrum(model, psd, how.get("psd_band"), how.get("weight")),
        )
    lib.scenario_set_start(scenario, int(bool(how.get("deviation"))))


def _varied(vary: Any) -> Mapping[str, Any]:
    if not isinstance(vary, Mapping) or None in vary:
        raise Error("vary must be a dict of parameters and their ranges")
    return vary


def _add_axis(sweep: Handle, name: str, values: Any) -> None:
    drawn = (
        re.fullmatch(r"\s*(normal|uniform)\s*\((.*),(.*)\)\s*", values)
        if isinstance(values, str)
        else None
    )
    if drawn:
        lib.sweep_draw(sweep, name, int(drawn[1] == "uniform"), drawn[2], drawn[3])
    elif isinstance(values, tuple) and len(values) >= 3 and values[3:] in ((), ("log",)):
        lib.sweep_vary(
            sweep,
            name,
            sources.spelt(values[0]),
            sources.spelt(values[1]),
            values[2],
            len(values) - 3,
        )
    elif isinstance(values, str | tuple):
        raise Error(
            f"'{name}' needs an array, (FROM, TO, COUNT), that with 'log', 'normal(MEAN, SD)' or 'uniform(LOW, HIGH)'"
        )
    else:
        points = doubles(values, f"the values of '{name}'")
        lib.sweep_list(sweep, name, points, len(points))


def sweep(
    model: Handle,
    vary: Any,
    measure: sources.Names,
    subject_to: sources.Names,
    samples: int,
    orders: Any,
    how: Mapping[str, Any],
) -> Table:
    _prepare(model, how)
    made, measures = lib.sweep_new(model), sources.names(measure)
    for name, values in _varied(vary).items():
        _add_axis(made, name, values)
    _describe(lib.sweep_scenario(made), model, how)
    lib.sweep_set_samples(made, samples)
    lib.sweep_set_seed(made, how.get("seed", 1))
    lib.sweep_set_jobs(made, how.get("jobs", 0))
    plot, beside = lib.plot_new(), {}
    if orders is not None:
        multiples = doubles(orders, "orders")
        campbell = lib.campbell_new(made, multiples, len(multiples))
        beside["crossings"] = fields(lambda report: lib.report_campbell(report, campbell))[
            "crossings"
        ]
        measures = measures or [
            f"frequency({k + 1})" for k in range(lib.campbell_mode_count(campbell))
        ]
        lib.plot_campbell(plot, campbell)
    for typed in measures:
        lib.sweep_measure(made, typed)
    for typed in sources.names(subject_to):
        lib.sweep_constrain(made, typed)
    table = lib.sweep_run(made)
    if orders is None and sum(not isinstance(values, str) for values in vary.values()) <= 2:
        lib.plot_table(plot, table)
    columns: dict[str, Any] = read_table(table)
    if "verdict" in columns:
        columns["verdict"] = VERDICTS[np.nan_to_num(columns["verdict"], nan=3).astype(int)]
    if sources.names(subject_to):
        passed = columns["pass"] = columns["pass"] == 1
        interval = np.empty(3)
        lib.yield_find(interval, int(passed.sum()), len(passed))
        beside["yield_"] = Record(
            dict(zip(("value", "low", "high"), interval.tolist(), strict=True))
        )
    return Table(
        columns,
        lambda name: None,
        Picture(lambda terminal: lib.plot_script(plot, terminal)),
        **beside,
    )


def _result(add: Writer, draw: Writer) -> Result:
    found = fields(add)
    found.pop("set", None)
    # The last lines of a tool's text say how to pass the values to another.
    return Result(
        found,
        re.sub(r"(To use these values:\n)? *--set .*", "", written(TEXT, add), flags=re.DOTALL),
        draw,
    )


def tune(
    model: Handle,
    vary: Any,
    minimize: str | None,
    maximize: str | None,
    subject_to: sources.Names,
    how: Mapping[str, Any],
) -> Result:
    if (minimize is None) == (maximize is None):
        raise Error("give one of minimize= and maximize=")
    _prepare(model, how)
    made = lib.tune_new(model)
    for name, values in _varied(vary).items():
        lib.tune_vary(
            made, name, *map(sources.spelt, sources.ends(values, f"the range of '{name}'"))
        )
    _describe(lib.tune_scenario(made), model, how)
    if minimize is None:
        lib.tune_maximize(made, maximize)
    else:
        lib.tune_minimize(made, minimize)
    for typed in sources.names(subject_to):
        lib.tune_constrain(made, typed)
    lib.tune_set_seed(made, how.get("seed", 1))
    lib.tune_set_jobs(made, how.get("jobs", 0))
    lib.tune_solve(made)
    return _result(
        lambda report: lib.report_tune(report, made), lambda plot: lib.plot_tune(plot, made)
    )


def fit(
    model: Handle,
    log: Handle,
    parameters: sources.Names,
    columns: Mapping[str, Any],
    drive: Handle,
    window: Any,
    input: str | None,
    output: sources.Names,
    seed: int,
) -> Result:
    made = lib.fit_new(model, log, drive, ",".join(sources.names(parameters)))
    for name, column in columns.items():
        lib.fit_set_column(made, str(name), str(column))
    unit = "rad/s" if lib.fit_is_of_frequency(made) else "s"
    lib.fit_set_window(
        made, *(sources.in_unit(model, end, unit) for end in sources.ends(window, "the window"))
    )
    if input is not None:
        lib.fit_use_input(made, input)
    for name in sources.names(output):
        lib.fit_use_output(made, name)
    lib.fit_set_seed(made, seed)
    lib.fit_solve(made)
    result = _result(
        lambda report: lib.report_fit(report, made), lambda plot: lib.plot_fit(plot, made)
    )
    estimates = result.parameters
    result._values.update(
        parameters=Record({name: e.value for name, e in estimates.items()}),
        std_errors=Record({name: e.std_error for name, e in estimates.items()}),
    )
    return result


def modal_test(like: Handle, log: Handle, count: int, band: Any, outputs: list[str]) -> Result:
    made = lib.modal_test_new(
        log, count, strings(outputs), len(outputs), *sources.band_of(like, band), like
    )
    result = _result(
        lambda report: lib.report_modal_test(report, made),
        lambda plot: lib.plot_modal_test(plot, made),
    )
    modes = result._values.pop("modes")
    result._values.update(
        {key: np.array([mode[key] for mode in modes]) for key in ("omega", "zeta", "collinearity")},
        shapes=np.array([mode.shape for mode in modes]).T,
    )
    return result


def _pole_list(poles: Any) -> str:
    if isinstance(poles, str):
        return poles
    try:
        return ", ".join(
            f"{sources.spelt(p.real)}" + (f"{p.imag:+}i" if p.imag else "")
            for p in map(complex, poles)
        )
    except (TypeError, ValueError) as trouble:
        raise Error(f"poles must be complex numbers: {trouble}") from None


def chosen(system: Handle, kind: str, names: sources.Names) -> np.ndarray:
    """The numbers of those inputs or outputs, or of all."""
    index, found = ctypes.c_size_t(), []
    for name in sources.names(names):
        getattr(lib, f"system_find_{kind}")(ctypes.byref(index), system, name)
        found.append(index.value)
    return np.array(found or range(getattr(lib, f"system_{kind}_count")(system)), dtype=np.uintp)


def design(
    model: Handle,
    place: Any,
    observer: Any,
    lqr: Any,
    effort: Any,
    input: sources.Names,
    output: sources.Names,
) -> Result:
    if place is not None and lqr is not None:
        raise Error("give place= or lqr=, not both")
    system = lib.system_new(model)
    inputs, outputs = chosen(system, "input", input), chosen(system, "output", output)
    made = lib.design_new(system, inputs, len(inputs), outputs, len(outputs))
    for kind, poles in enumerate((place, observer)):
        if poles is not None:
            lib.design_place(made, kind, _pole_list(poles))
    if lqr is not None:
        weights, efforts = doubles(lqr, "lqr"), doubles([] if effort is None else effort, "effort")
        lib.design_regulate(made, weights, len(weights), efforts, len(efforts))
    result = _result(
        lambda report: lib.report_design(report, made, False),
        lambda plot: lib.plot_design(plot, made),
    )
    for key in result.keys() & {"poles", "observer_poles", "undriven", "unseen"}:
        result._values[key] = (
            repeated_roots(result[key]) if isinstance(result[key], list) else result[key]
        )
    if "K" in result:
        try:
            result._values["closed_loop"] = written(
                MODEL_TEXT, lambda report: lib.report_design(report, made, False)
            )
        except Error:
            result._values["closed_loop"] = None
    return result


_FigureMaker = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_void_p
)


class _Page(ctypes.Structure):
    """msd_page."""

    _fields_ = (
        ("title", ctypes.c_char_p),
        ("make_figure", _FigureMaker),
        ("data", ctypes.c_void_p),
        ("drive", ctypes.c_void_p),
        ("until", ctypes.c_double),
        ("inputs", ctypes.POINTER(ctypes.c_char_p)),
        ("outputs", ctypes.POINTER(ctypes.c_char_p)),
        ("command", ctypes.c_char_p),
    )


def page(
    model: Handle,
    title: str,
    drive: sources.Drive,
    until: sources.Value,
    input: sources.Names,
    output: sources.Names,
    hertz: bool,
) -> Page:
    troubles = []

    def make_figure(report: int, script: bytes, caption: bytes, _data: int) -> int:
        try:
            lib.report_figure(
                report,
                gnuplot(script.decode(errors="replace")).decode(errors="replace"),
                caption.decode(),
            )
        except Error as trouble:
            troubles.append(trouble)
        return len(troubles)

    sources.add_parameters(model, drive)
    driven, report = None if drive is None else sources.new_drive(drive), lib.report_new(HTML)
    asked = _Page(
        encode(title),
        _FigureMaker(make_figure),
        None,
        driven and driven._as_parameter_,
        sources.in_unit(model, until, "s"),
        strings(sources.names(input)),
        strings(sources.names(output)),
    )
    lib.report_set_hertz(report, hertz)
    try:
        lib.report_page(None, report, model, ctypes.byref(asked))
    except Error as trouble:
        raise (troubles or [trouble])[0] from None
    return Page(lib.report_string(report))
