"""Exact analysis and simulation of mass-spring-damper systems.

    model = msd.Model("input f; m*x'' + b*x' + k*x = f").set(m=1, b=1, k=20)
    model.step(numpy.linspace(0, 10, 501)).plot()

Arrays are NumPy's, in SI and rad/s.
"""

from ._library import lib as _lib
from .errors import Error, ModelWarning
from .formulas import Response, TransferFunction
from .model import Model, load, modal_test
from .pictures import Page, Picture
from .results import Bode, Modes, Record, Result, Table

__all__ = [
    "Bode",
    "Error",
    "Model",
    "ModelWarning",
    "Modes",
    "Page",
    "Picture",
    "Record",
    "Response",
    "Result",
    "Table",
    "TransferFunction",
    "load",
    "modal_test",
]
__version__: str = _lib.version()
