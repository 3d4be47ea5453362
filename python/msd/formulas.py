"""Results that are formulas."""

import ctypes
import re
import threading
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from ._jobs import aside
from ._library import Handle, doubles, lib
from .errors import Error
from .pictures import Picture
from .results import LATEX, TEXT, Record, Writer, read_table, written

_TOKEN = re.compile(r"(\d+\.?\d*(?:[eE][-+]?\d+)?)|([^\W\d][\w.]*)(\(?)")
_FUNCTIONS = {"step": "Heaviside", "abs": "Abs", "impulse": "DiracDelta"}


def to_sympy(formula: str, parameters: Collection[str]) -> Any:
    """Every name is passed as a symbol, so that E, I and lambda are not SymPy's or Python's."""
    import sympy

    known: dict[str, Any] = {}

    def replace(match: re.Match[str]) -> str:
        digits, name, bracket = match.groups()
        if digits:
            meaning = sympy.Integer(digits) if digits.isdigit() else sympy.Float(digits)
        elif bracket:
            meaning = getattr(sympy, _FUNCTIONS.get(name, name))
        else:
            meaning = sympy.pi if name == "pi" and name not in parameters else sympy.Symbol(name)
        known[f"_{len(known)}"] = meaning
        return f"_{len(known) - 1}{bracket or ''}"

    return sympy.parse_expr(_TOKEN.sub(replace, formula).replace("^", "**"), known)


def _typeset(add: Writer, holding: str) -> str | None:
    """The first displayed formula that holds that."""
    formulas = re.findall(r"\$\\displaystyle (.*?)\$", written(LATEX, add), re.DOTALL)
    found = [
        " ".join(f.replace(r"\allowbreak{}", "").replace(r"\allowbreak", "").split())
        for f in formulas
        if holding in f
    ]
    return f"$\\displaystyle {found[0]}$" if found else None


class TransferFunction:
    """Exact, and in lowest terms. `num` and `den` are text, in falling powers of s."""

    def __init__(
        self,
        transfer: Handle,
        parameters: Collection[str],
        in_numbers: Callable[[], Handle],
        bode: Callable[[], Any],
    ) -> None:
        self._transfer, self._parameters, self._in_numbers, self._bode = (
            transfer,
            parameters,
            in_numbers,
            bode,
        )

    @staticmethod
    def _coefficients(transfer: Handle, getter: Callable[..., Any], part: int) -> list[Any]:
        return [
            getter(transfer, part, k) for k in range(lib.transfer_degree(transfer, part), -1, -1)
        ]

    @property
    def num(self) -> list[str]:
        return self._coefficients(self._transfer, lib.transfer_coefficient, 0)

    @property
    def den(self) -> list[str]:
        return self._coefficients(self._transfer, lib.transfer_coefficient, 1)

    def to_sympy(self) -> Any:
        """In `Symbol("s")` and a plain symbol for each parameter."""
        import sympy

        s = sympy.Symbol("s")
        num, den = (
            sympy.Add(*(to_sympy(c, self._parameters) * s**k for k, c in enumerate(reversed(part))))
            for part in (self.num, self.den)
        )
        return num / den

    def coefficients(self) -> tuple[np.ndarray, np.ndarray]:
        """The numerator and the denominator, with the model's values put in."""
        transfer = self._in_numbers()
        num, den = (
            np.array(self._coefficients(transfer, lib.transfer_coefficient_value, part))
            for part in (0, 1)
        )
        if not (np.isfinite(num).all() and np.isfinite(den).all()):
            raise Error("the coefficients are too large for doubles; use model.state_space()")
        return num, den

    def to_control(self) -> Any:
        import control

        return control.tf(*self.coefficients())

    def to_scipy(self) -> Any:
        from scipy import signal

        return signal.TransferFunction(*self.coefficients())

    def plot(self, axes: Any = None) -> Any:
        """Its Bode diagram."""
        return self._bode().plot(axes)

    def _add(self, report: Handle) -> None:
        lib.report_transfer(report, self._transfer)

    def _repr_latex_(self) -> str | None:
        return _typeset(self._add, "=")

    def __repr__(self) -> str:
        return written(TEXT, self._add).strip("\n")


class Response(Record):
    """A response in closed form, with its metrics, such as `overshoot`. Call it with times."""

    def __init__(self, values: Any, response: Handle, band: float) -> None:
        super().__init__(values)
        self._response, self._band = response, band
        # The library may raise its precision as it goes, so one thread has it at a time.
        self._lock = threading.Lock()

    def __call__(self, t: Any) -> np.ndarray:
        times = doubles(t, "t", None)

        def sample() -> np.ndarray:
            with self._lock:
                table = lib.response_table(
                    ctypes.byref(self._response._as_parameter_), 1, times, times.size, 0
                )
                return list(read_table(table).values())[1].reshape(times.shape)

        return aside(sample) if times.size else times

    def to_sympy(self) -> Any:
        """For t > 0, in `Symbol("t")`. It is exact if that is short, and otherwise in decimals."""
        return to_sympy(self.formula, ())

    def plot(self) -> Picture:
        with self._lock:
            span = lib.response_span(self._response)
            return Picture.of(
                lambda plot: lib.plot_response(plot, self._response, span, self._band, None)
            )

    def _add(self, report: Handle) -> None:
        with self._lock:
            lib.report_response(report, self._response, self._band)

    def _repr_latex_(self) -> str | None:
        return _typeset(self._add, "(t)")

    def __repr__(self) -> str:
        return written(TEXT, self._add).strip("\n")
