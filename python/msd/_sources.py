"""From Python's values to the library's drives, logs, spectra and matrices."""

import ctypes
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._library import Handle, doubles, encode, lib, number, strings
from .errors import Error

Value = float | str
Drive = Any
Names = str | Iterable[str] | None


def names(given: Names) -> list[str]:
    if given is None or isinstance(given, str):
        return [] if given is None else [given]
    if not isinstance(given, Iterable):
        raise Error(f"expected names, not {given!r}")
    return [str(name) for name in given]


def spelt(value: Any) -> str:
    """Text as it is, and a number as the decimal that it was typed as."""
    if isinstance(value, str):
        return value
    if not math.isfinite(number(value)):
        raise Error(f"a value must be finite, not {value}")
    return repr(number(value))


def by_name(values: Any, named: Mapping[str, Value]) -> Mapping[str, Value]:
    if not isinstance(values, Mapping | None):
        raise Error("give values by name, as in k=100 or {'k': 100}")
    return {**(values or {}), **named}


def assignments(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} = {spelt(value)}" for name, value in values.items())


def in_unit(model: Handle, value: Value, unit: str) -> float:
    if not isinstance(value, str):
        return number(value)
    result = ctypes.c_double()
    lib.model_evaluate_in(ctypes.byref(result), model, value, unit)
    return result.value


def ends(given: Any, what: str) -> tuple[Any, Any]:
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise Error(f"{what} must be a pair, (LOW, HIGH)")
    return given[0], given[1]


def band_of(model: Handle, band: Any) -> list[float]:
    return [in_unit(model, end, "rad/s") for end in ends(band, "a band")]


def by_input(given: Any) -> Mapping[str | None, Any]:
    return given if isinstance(given, Mapping) else {} if given is None else {None: given}


class _Reading(ctypes.Structure):
    """msd_log_times."""

    _fields_ = (
        ("time_column", ctypes.c_char_p),
        ("step", ctypes.c_double),
        ("encoding", ctypes.c_char_p),
        ("sheet", ctypes.c_char_p),
        ("of_spectra", ctypes.c_bool),
    )


def new_log(
    data: Any,
    step: float = 0,
    encoding: str | None = None,
    sheet: str | None = None,
    of_spectra: bool = False,
) -> Handle:
    """From a path, or from columns by their headers. A complex column becomes two."""
    if isinstance(data, str | os.PathLike):
        return lib.log_read(
            data, ctypes.byref(_Reading(None, step, encode(encoding), encode(sheet), of_spectra))
        )
    if not hasattr(data, "items"):
        raise Error("data must be a path, or arrays by name")
    columns = {}
    for name, values in data.items():
        parts = (
            {f"{name}_re": np.real(values), f"{name}_im": np.imag(values)}
            if np.iscomplexobj(values)
            else {str(name): values}
        )
        columns.update({header: doubles(part, f"'{name}'") for header, part in parts.items()})
    lengths = {len(values) for values in columns.values()}
    if len(lengths) != 1:
        raise Error("data needs columns of one length")
    addresses = (ctypes.c_void_p * len(columns))(
        *(values.ctypes.data for values in columns.values())
    )
    return lib.log_new(strings(list(columns)), addresses, len(columns), lengths.pop())


def add_parameters(model: Handle, drive: Drive) -> None:
    for signal in by_input(drive).values():
        if isinstance(signal, str) and not signal.startswith("@"):
            lib.model_add_parameters(model, signal)


def _named_file(text: str, of_spectra: bool) -> tuple[Handle, str | None]:
    """FILE[:[SHEET!]COLUMN]"""
    path, _, rest = (
        (text, "", "") if os.path.exists(text) or ":" not in text else text.rpartition(":")
    )
    sheet, _, column = rest.rpartition("!")
    return new_log(path, sheet=sheet or None, of_spectra=of_spectra), column or None


def new_drive(drive: Drive, times: np.ndarray | None = None, hold: bool = False) -> Handle:
    made: Handle = lib.drive_new()
    lib.drive_set_hold(made, hold)
    for name, signal in by_input(drive).items():
        if isinstance(signal, str) and signal.startswith("@"):
            lib.drive_add_log(made, name, *_named_file(signal[1:], False))
        elif isinstance(signal, str) or np.isscalar(signal):
            lib.drive_add_signal(made, name, spelt(signal))
        else:
            paired = isinstance(signal, tuple) and len(signal) == 2 and not np.isscalar(signal[0])
            at = doubles(signal[0], "a drive's times") if paired else times
            values = doubles(signal[1] if paired else signal, "a drive")
            if at is None or len(values) != len(at):
                raise Error(
                    "a drive's array needs one value for each time in t, or give (times, values)"
                )
            lib.drive_add_samples(made, name, at, values, len(at))
    return made


def new_spectrum(model: Handle, psd: Any, band: Any, weight: str | None) -> Handle:
    if isinstance(psd, tuple):
        omega, density = ends(psd, "a spectrum's table")
        made = lib.spectrum_new_table(new_log({"omega (rad/s)": omega, "density": density}), model)
    elif isinstance(psd, str) and psd.startswith("@"):
        made = lib.spectrum_new_column(*_named_file(psd[1:], True), model)
    else:
        made = lib.spectrum_new(spelt(psd))
    if band is not None:
        lib.spectrum_set_band(made, *band_of(model, band))
    if weight is not None:
        lib.spectrum_set_weighting(made, weight)
    return made


def add_matrix(reader: Handle, name: str, matrix: Any) -> int:
    """Returns its size."""
    sparse = matrix.tocoo(copy=True) if hasattr(matrix, "tocoo") else None
    if sparse is not None:
        sparse.sum_duplicates()
    values = doubles(matrix, name, 2) if sparse is None else doubles(sparse.data, name)
    shape = values.shape if sparse is None else sparse.shape
    if len(shape) != 2 or shape[0] != shape[1] or shape[0] == 0:
        raise Error(f"{name} must be square, not of the shape {shape}")
    if sparse is None:
        lib.reader_add_matrix(reader, name, values, shape[0])
    else:
        lib.reader_add_sparse_matrix(
            reader,
            name,
            sparse.row.astype(np.uintp),
            sparse.col.astype(np.uintp),
            values,
            len(values),
            shape[0],
        )
    return int(shape[0])


def _sum(coefficients: Any, terms: list[str]) -> str:
    return (
        " + ".join(f"({spelt(c)})*{term}" for c, term in zip(coefficients, terms, strict=True) if c)
        or "0"
    )


def text_of_system(system: Any) -> str:
    """The equations of one of python-control's systems."""
    if not (hasattr(system, "A") or hasattr(system, "num")) or getattr(system, "dt", None):
        raise Error("expected a transfer function or a state-space system in continuous time")
    inputs, outputs = (
        [letter + str(k + 1) * (count > 1) for k in range(count)]
        for letter, count in (("u", system.ninputs), ("y", system.noutputs))
    )
    lines = [f"input {', '.join(inputs)}"]
    if hasattr(system, "A"):
        states = [f"x{k + 1}" for k in range(len(system.A))]
        lines += [
            f"{x}' = {_sum([*a, *b], states + inputs)}"
            for x, a, b in zip(states, system.A, system.B, strict=True)
        ]
        lines += [
            f"output {y} = {_sum([*c, *d], states + inputs)}"
            for y, c, d in zip(outputs, system.C, system.D, strict=True)
        ]
        return "\n".join(lines)
    for y, above, below in zip(outputs, system.num, system.den, strict=True):
        parts = [
            [_sum(p[::-1], [f"s^{k}" for k in range(len(p))]) for p in pair]
            for pair in zip(above, below, strict=True)
        ]
        lines += [
            f"var {y}",
            f"{y} = "
            + " + ".join(f"({n})/({d})*{u}" for (n, d), u in zip(parts, inputs, strict=True)),
        ]
    return "\n".join(lines)
