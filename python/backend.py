"""Builds the module's wheel with the project's own autotools, and nothing from the network."""

import base64
import hashlib
import io
import os
import re
import subprocess
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

TOP = Path(__file__).resolve().parent.parent


def _version() -> str:
    return re.findall(r"AC_INIT\(\[msd\], \[(.*?)\]", (TOP / "configure.ac").read_text())[0]


def _metadata() -> bytes:
    project = tomllib.loads((TOP / "pyproject.toml").read_text())["project"]
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {_version()}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {needed}" for needed in project["dependencies"]),
    ]
    return "\n".join([*lines, ""]).encode()


def _make(folder: str, target: str) -> None:
    if not (TOP / "configure").exists():
        subprocess.run(["autoreconf", "-i"], cwd=TOP, check=True)
    subprocess.run(
        [TOP / "configure", "--quiet", "--disable-dependency-tracking"], cwd=folder, check=True
    )
    subprocess.run(["make", "-s", f"-j{os.cpu_count() or 1}", target], cwd=folder, check=True)


def _record_line(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(contents)}\n"


def build_wheel(
    wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None
) -> str:
    """`--config-settings built=FOLDER` takes the library from a build that is already configured."""
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"msd-{_version()}.dist-info"
    with tempfile.TemporaryDirectory() as scratch:
        built = (config_settings or {}).get("built") or scratch
        if built == scratch:
            _make(scratch, "python/stage")
        stage = Path(built, "python", "stage")
        files = {
            str(path.relative_to(stage)): path.read_bytes()
            for path in sorted(stage.rglob("*"))
            if path.is_file() and "__pycache__" not in path.parts
        }
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: msd\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    record = "".join(_record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    name = f"msd-{_version()}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, contents in {**files, f"{info}/RECORD": record.encode()}.items():
            wheel.writestr(path, contents)
    return name


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    """The release tarball, with the file that Python's tools look for."""
    name = f"msd-{_version()}.tar.gz"
    with tempfile.TemporaryDirectory() as scratch:
        _make(scratch, "distdir")
        with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
            archive.add(Path(scratch, f"msd-{_version()}"), f"msd-{_version()}")
            entry = tarfile.TarInfo(f"msd-{_version()}/PKG-INFO")
            entry.size = len(_metadata())
            archive.addfile(entry, io.BytesIO(_metadata()))
    return name
