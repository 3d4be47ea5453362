"""Results: arrays by name, and small objects."""

import ctypes
import json
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from ._library import Handle, doubles, lib, listed, strings
from .errors import Error
from .pictures import Picture

TEXT, JSON, LATEX, HTML, MODEL_TEXT = 0, 1, 3, 6, 8
VERDICTS = np.array(["stable", "marginal", "unstable", ""])
Writer = Callable[[Handle], object]


def written(form: int, add: Writer) -> str:
    report = lib.report_new(form)
    add(report)
    text: str = lib.report_fragment(report)
    return text


def _is_numbers(value: Any) -> bool:
    return isinstance(value, list) and all(
        _is_numbers(v) or v is None or type(v) in (int, float) for v in value
    )


def _native(value: Any) -> Any:
    if isinstance(value, dict):
        return Record({key: _native(item) for key, item in value.items()})
    if value and _is_numbers(value):
        return np.array(value, dtype=float)
    return (
        [_native(item) for item in value]
        if isinstance(value, list)
        else math.nan
        if value is None
        else value
    )


def fields(add: Writer) -> dict[str, Any]:
    """What the library reports, as arrays and records. What has no value is NaN."""
    return {key: _native(value) for key, value in json.loads(written(JSON, add)).items()}


def repeated_roots(roots: Any) -> np.ndarray:
    return np.array(
        [complex(r.re, r.im) for r in roots for _ in range(r.multiplicity)], dtype=complex
    )


class Record(Mapping[str, Any]):
    """Values by name, as `record.name` or `record["name"]`."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = dict(values)

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            raise KeyError(f"there is no {name!r}, only {', '.join(self._values)}")
        return self._values[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._values:
            raise AttributeError(f"{type(self).__name__} has no {name!r}")
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._values]

    def __repr__(self) -> str:
        with np.printoptions(precision=6, threshold=8, edgeitems=2):
            shown = (
                f"{k}={v:.6g}" if isinstance(v, float) else f"{k}={v!r}"
                for k, v in self._values.items()
            )
            return f"{type(self).__name__}({', '.join(shown)})"


class Result(Record):
    """What a study found. It prints as its tool's text does."""

    def __init__(self, values: Mapping[str, Any], text: str, draw: Writer) -> None:
        super().__init__(values)
        self._text, self._draw = text, draw

    def plot(self) -> Picture:
        return Picture.of(self._draw)

    def __repr__(self) -> str:
        return self._text.strip("\n")


def _axes(count: int, given: Any) -> Any:
    if given is not None:
        return np.resize(np.array(given, dtype=object), count)
    from matplotlib import pyplot

    return pyplot.subplots(
        count, 1, sharex=True, squeeze=False, layout="constrained", figsize=(6.4, 1.6 + 1.6 * count)
    )[1][:, 0]


def _label(name: str, unit: str | None) -> str:
    return (f"{name} ({unit})" if unit else name).replace("$", r"\$")


class Table(Record):
    """Arrays by name. A simulation has its outputs, and also `t` and `inputs`. A sweep has a
    column for each parameter and each measure."""

    def __init__(
        self,
        columns: Mapping[str, Any],
        unit_of: Callable[[str], str | None],
        picture: Picture | None = None,
        **beside: Any,
    ) -> None:
        super().__init__(columns)
        self._unit_of, self._picture = unit_of, picture
        self.__dict__.update(beside)

    def __getitem__(self, name: str) -> Any:
        return (
            self.t
            if name == "t" and name not in self._values and "t" in self.__dict__
            else super().__getitem__(name)
        )

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def plot(self, axes: Any = None) -> Any:
        """A motion is drawn by matplotlib, whose axes are returned. A sweep gives a Picture."""
        if self._picture:
            return self._picture
        panels = _axes(len(self) if len(self) <= 6 else 1, axes)
        for k, (name, values) in enumerate(self.items()):
            panels[k % len(panels)].plot(self.t, values, label=name)
            panels[k % len(panels)].set_ylabel(
                _label(name, self._unit_of(name)) if len(self) <= 6 else "outputs"
            )
            panels[k % len(panels)].grid(True)
        panels[-1].set_xlabel("time (s)")
        return panels


def read_table(table: Handle) -> dict[str, np.ndarray]:
    names = listed(lib.table_column_name, table)
    rows = np.empty((lib.table_row_count(table), len(names)))
    lib.table_read(rows, ctypes.byref(ctypes.c_size_t()), table, len(rows))
    # Each column is an array of its own, so that keeping one does not keep the rest.
    return {name: rows[:, k].copy() for k, name in enumerate(names)}


class Bode(Record):
    """A frequency response on a grid that takes in every resonance, with its peak and bandwidth."""

    def plot(self, axes: Any = None) -> Any:
        gain, phase = panels = _axes(2, axes)
        with np.errstate(divide="ignore"):
            gain.semilogx(self.omega, 20 * np.log10(self.gain))
        phase.semilogx(self.omega, self.phase)
        gain.set(ylabel="gain (dB)", title=_label(f"{self.output}/{self.input}", None))
        phase.set(xlabel="frequency (rad/s)", ylabel="phase (degrees)")
        for panel in panels:
            panel.grid(True, which="both", alpha=0.4)
        return panels


class Modes(Record):
    """`omega`, `zeta`, and `shapes` with a mode in each column and a row for each of `nodes`."""

    _handle: Handle

    def plot(self) -> Picture:
        return Picture.of(lambda plot: lib.plot_modes(plot, self._handle))

    def mac(self, other: Mapping[str, Any]) -> np.ndarray:
        """The modal assurance criterion, with a row for each of the other's `shapes`."""
        shapes, nodes = (
            np.ascontiguousarray(doubles(other["shapes"], "shapes", 2).T),
            list(other["nodes"]),
        )
        if shapes.shape[1] != len(nodes) or None in nodes:
            raise Error("shapes needs a row for each node")
        mac = lib.mac_new(self._handle, strings(nodes), len(nodes), shapes, None, len(shapes))
        return np.array(
            [[lib.mac_value(mac, i, j) for j in range(len(self.omega))] for i in range(len(shapes))]
        )
