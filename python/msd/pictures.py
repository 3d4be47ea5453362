"""What the library draws and writes."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from ._library import Handle, lib
from .errors import Error

TERMINALS = {".gp": 0, ".png": 1, ".svg": 2, ".pdf": 3}


def gnuplot(script: str) -> bytes:
    try:
        done = subprocess.run(
            ["gnuplot", "--default-settings"],
            input=script.encode(),
            capture_output=True,
            check=False,
        )
    except OSError as trouble:
        raise Error(f"this picture needs gnuplot: {trouble}") from None
    if done.returncode:
        raise Error(f"gnuplot failed: {done.stderr.decode(errors='replace')}")
    return done.stdout


def write(path: str | os.PathLike[str], contents: bytes) -> None:
    """A failure leaves any old file as it was."""
    try:
        with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
            Path(folder, "new").write_bytes(contents)
            os.replace(Path(folder, "new"), path)
    except OSError as trouble:
        raise Error(f"cannot write '{path}': {trouble.strerror}") from None


class Picture:
    """It shows itself in a notebook, and can be saved."""

    def __init__(self, script: Callable[[int], str], svg: str | None = None) -> None:
        self._script, self._svg = script, svg

    @classmethod
    def of(cls, draw: Callable[[Handle], object]) -> "Picture":
        plot = lib.plot_new()
        draw(plot)
        return cls(lambda terminal: lib.plot_script(plot, terminal))

    @property
    def svg(self) -> str:
        return self._svg or gnuplot(self._script(TERMINALS[".svg"])).decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """As .png, .svg or .pdf, or as a gnuplot script, .gp."""
        ending = Path(path).suffix.lower()
        if ending not in TERMINALS:
            raise Error(f"a picture is saved as {', '.join(TERMINALS)}, not '{ending}'")
        script = "" if ending == ".svg" else self._script(TERMINALS[ending])
        write(
            path,
            self.svg.encode()
            if ending == ".svg"
            else script.encode()
            if ending == ".gp"
            else gnuplot(script),
        )

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<msd.Picture: save('NAME.png') writes it>"


class Page:
    """A report, as one HTML document."""

    def __init__(self, html: str) -> None:
        self.html = html

    def save(self, path: str | os.PathLike[str]) -> None:
        write(path, self.html.encode())

    def _repr_html_(self) -> str:
        inside = self.html.replace("&", "&amp;").replace('"', "&quot;")
        return (
            f'<iframe sandbox style="width:100%;height:40em;border:0" srcdoc="{inside}"></iframe>'
        )

    def __repr__(self) -> str:
        return "<msd.Page: save('NAME.html') writes it>"
