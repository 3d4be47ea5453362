"""msd-view on a model of our own, and a browser to look at it."""

import json
import os
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

# Moves a slider, and gives the milliseconds until the plots have been drawn anew.
MOVE_SLIDER = """
const [name, place, done] = arguments, slider = document.querySelector(`[type=range][aria-label="${name}"]`);
const start = performance.now();
document.addEventListener("answered", () => done(performance.now() - start), { once: true });
slider.value = place;
slider.dispatchEvent(new Event("input"));
"""


@contextmanager
def serving(*arguments):
    """Gives the address. The tool is in $BUILD, or else in PATH."""
    tool = Path(os.environ["BUILD"], "tools/msd-view") if "BUILD" in os.environ else "msd-view"
    with subprocess.Popen(
        [tool, "--no-open", *arguments], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()
        assert server.wait(30) == 0


def send(address, name, body=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc, timeout=60)
    data = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", parts.path + name, data, headers)
    return connection


def ask(address, name, body=None):
    return json.load(send(address, name, body).getresponse())


@contextmanager
def chromium(downloads="."):
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    for word in (
        "headless",
        *(["no-sandbox"] if os.geteuid() == 0 else []),
        "disable-dev-shm-usage",
        "disable-background-networking",
        "no-proxy-server",
        "window-size=1400,1000",
    ):
        options.add_argument(f"--{word}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    options.ignore_local_proxy_environment_variables()
    with webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options) as browser:
        yield browser
