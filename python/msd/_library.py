"""libmsd through ctypes. Each prototype is read from its header when it is first used, so the two
cannot disagree.

`lib.model_copy(m)` calls msd_model_copy. A failure raises Error. An object that a call makes is
returned as a Handle, which frees it, and a string as a str.
"""

import ctypes
import operator
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .errors import Error, Failure

_FOLDER = Path(__file__).resolve().parent
_SHARED = ctypes.CDLL(str(_FOLDER / "libmsd.so"))
_NUMBERS: dict[str, Any] = {
    "void": None,
    "bool": ctypes.c_bool,
    "double": ctypes.c_double,
    "size_t": ctypes.c_size_t,
    "unsigned long": ctypes.c_ulong,
}


class Handle:
    """Owns one of the library's objects."""

    __slots__ = ("_as_parameter_", "_free")

    def __init__(self, address: int, kind: str) -> None:
        self._as_parameter_ = ctypes.c_void_p(address)
        self._free = _free_function(kind)

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    def __reduce__(self) -> Any:
        raise TypeError("this holds a compiled object, so it cannot be copied or pickled")


@cache
def _free_function(kind: str) -> Any:
    function = _SHARED[f"{kind}_free"]
    function.restype = None
    function.argtypes = [ctypes.c_void_p]
    return function


@cache
def _headers() -> str:
    return "".join(path.read_text() for path in (_FOLDER / "include").glob("*.h"))


def encode(text: Any) -> bytes | None:
    if text is None:
        return None
    if not isinstance(text, str | os.PathLike):
        raise Error(f"expected text, not {type(text).__name__}")
    try:
        encoded = os.fsencode(text)
    except UnicodeError as trouble:
        raise Error(f"this is not valid text: {trouble}") from None
    if b"\0" in encoded:
        raise Error("text cannot hold a NUL")
    return encoded


def _size(value: Any) -> int:
    if not isinstance(value, int | np.integer) or not 0 <= value < 2**63:
        raise Error(f"expected a whole number that is not negative, not {value!r}")
    return int(value)


def number(value: Any) -> float:
    if (
        not isinstance(value, int | float | np.integer | np.floating)
        and not hasattr(value, "is_real")
        and not hasattr(value, "denominator")
    ):
        raise Error(f"expected a real number, not {value!r}")
    try:
        return float(value)
    except (TypeError, OverflowError) as trouble:
        raise Error(f"expected a real number: {trouble}") from None


def _pointer(value: Any) -> Any:
    return value.ctypes.data if isinstance(value, np.ndarray) else value


def _argument(declared: str) -> tuple[Any, Callable[[Any], Any]]:
    if declared == "const char *":
        return ctypes.c_char_p, encode
    if "*" in declared:
        return ctypes.c_void_p, _pointer
    converters: dict[str, Callable[[Any], Any]] = {"double": number, "bool": bool}
    return _NUMBERS.get(declared, ctypes.c_int), converters.get(declared, _size)


def _own_text(address: int) -> str:
    text = ctypes.string_at(address).decode(errors="replace")
    _free_function("msd_string")(address)
    return text


def _result(declared: str) -> tuple[Any, Callable[[Any], Any]]:
    """The type of a returned pointer, and what to make of one that is not NULL."""
    if declared == "const char *":
        return ctypes.c_char_p, lambda text: text.decode(errors="replace")
    if declared.startswith("char"):
        return ctypes.c_void_p, _own_text
    if declared.startswith("msd_") and declared != "msd_scenario *":
        kind = declared.split()[0]
        return ctypes.c_void_p, lambda address: Handle(address, kind)
    return ctypes.c_void_p, int


def _bind(name: str) -> Callable[..., Any]:
    start = _headers().index("(", re.search(rf"MSD_API [^(;]*\b{name}\(", _headers()).start())  # type: ignore[union-attr]
    returned = _headers()[_headers().rindex("MSD_API ", 0, start) + 8 : start - len(name)].strip()
    listed = _headers()[start + 1 : _headers().index(")", start)]
    declared = [
        re.sub(r"\w+$", "", " ".join(part.split())).strip()
        for part in listed.split(",")
        if part != "void"
    ]
    can_fail = declared[-1:] == ["msd_error *"]
    made = declared[0] if can_fail and re.fullmatch(r"(msd_\w+|char) \*\*", declared[0]) else None
    arguments = [_argument(kind) for kind in declared]
    function = _SHARED[name]
    function.argtypes = [kind for kind, _ in arguments]
    pointer, take = _result(made or returned)
    function.restype = pointer if "*" in returned else _NUMBERS.get(returned, ctypes.c_int)
    converters = [convert for _, convert in arguments[bool(made) : len(arguments) - can_fail]]

    def call_plain(*given: Any) -> Any:
        return function(*map(operator.call, converters, given))

    def call_for_pointer(*given: Any) -> Any:
        found = function(*map(operator.call, converters, given))
        return None if found is None else take(found)

    def call_checked(*given: Any) -> None:
        failure = Failure()
        if function(*map(operator.call, converters, given), ctypes.addressof(failure)):
            raise Error.of(failure)

    def call_to_make(*given: Any) -> Any:
        failure, result = Failure(), ctypes.c_void_p()
        values = map(operator.call, converters, given)
        if function(ctypes.addressof(result), *values, ctypes.addressof(failure)):
            raise Error.of(failure)
        return take(result.value) if result.value else None

    if can_fail:
        return call_to_make if made else call_checked
    return call_for_pointer if "*" in returned else call_plain


class _Library:
    def __getattr__(self, name: str) -> Callable[..., Any]:
        call = _bind(f"msd_{name}")
        setattr(self, name, call)
        return call


lib = _Library()


def doubles(values: Any, what: str, dimensions: int | None = 1) -> np.ndarray:
    """A contiguous copy, so that nothing can change it under the library."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array = np.array(values, dtype=float, order="C", ndmin=min(dimensions or 0, 1))
    except (TypeError, ValueError, OverflowError) as trouble:
        raise Error(f"{what} must be real numbers: {trouble}") from None
    if dimensions is not None and array.ndim != dimensions:
        raise Error(
            f"{what} must have {dimensions} dimension{'s' * (dimensions > 1)}, not the shape {array.shape}"
        )
    if not np.isfinite(array).all():
        raise Error(f"{what} must be finite")
    return array


def view(address: int, count: int) -> np.ndarray:
    """A copy of that many doubles."""
    return np.frombuffer(ctypes.string_at(address, 8 * count)).copy()


def strings(texts: Any) -> Any:
    """A list that ends in NULL."""
    return (ctypes.c_char_p * (len(texts) + 1))(*map(encode, texts))


def listed(getter: Callable[..., Any], handle: Handle) -> list[Any]:
    """What a getter gives for each index, up to its first NULL."""
    items: list[Any] = []
    while (item := getter(handle, len(items))) is not None:
        items.append(item)
    return items
