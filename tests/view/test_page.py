"""The live page in Chromium. With $SCREENSHOTS, pictures of it are left in that folder."""

import math
import os
import shlex
import shutil
import subprocess

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait
from served import EXAMPLES, MOVE_SLIDER, chromium, serving


class Page:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def read(self, selector, what="textContent"):
        return self.browser.execute_script(
            "const e = document.querySelector(arguments[0]); return e ? e[arguments[1]] : ''",
            selector,
            what,
        )

    def wait(self, condition):
        WebDriverWait(self.browser, 30, 0.05).until(lambda _: condition())

    def open(self, address):
        self.browser.get(address)
        self.wait(lambda: self.read("#picture svg"))

    def keep(self, name):
        if "SCREENSHOTS" in os.environ:
            self.browser.save_screenshot(f"{os.environ['SCREENSHOTS']}/{name}.png")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    with chromium(folder) as started:
        yield Page(started, folder)


@pytest.fixture
def page(browser):
    browser.browser.get_log("browser")
    yield browser
    assert [
        entry for entry in browser.browser.get_log("browser") if entry["source"] != "network"
    ] == []


@pytest.fixture
def one_mass(page, tmp_path):
    path = shutil.copy(EXAMPLES / "one-mass.msd", tmp_path)
    with serving(path) as address:
        page.open(address)
        yield tmp_path / "one-mass.msd"


def overshoot(b, k=20):
    return f"{100 * math.exp(-math.pi * b / math.sqrt(4 * k - b * b)):.4g} %"


def test_everything_follows_a_slider_and_the_command_repeats_it(page, one_mass):
    assert overshoot(1) in page.read("#figures")
    page.find("#pin").click()
    page.find("[type=range][aria-label=b]").send_keys(*[Keys.RIGHT] * 30)
    page.wait(lambda: overshoot(2) in page.read("#figures"))
    assert page.read("#value-b", "value") == "2"
    assert "2s" in page.read("#transfer").replace("\u2062", "").replace(
        "\u2009", ""
    ) and "b" in page.read("#symbols")
    page.find("#copy").click()
    tool, *words = shlex.split(page.read("#command"))
    rows = subprocess.check_output(
        [f"{os.environ['BUILD']}/tools/{tool}", *words], cwd=one_mass.parent, text=True
    )
    t, x, _ = map(float, rows.splitlines()[100].split(","))
    w = math.sqrt(19)
    assert x == pytest.approx((1 - math.exp(-t) * (math.cos(w * t) + math.sin(w * t) / w)) / 20)


def test_broken_text_keeps_the_last_result_and_stays_text(page, one_mass):
    before = one_mass.read_text()
    page.find("#text").send_keys('<img src=x onerror="document.title = 1">')
    page.wait(lambda: "Stale" in page.read("#stale"))
    assert "Line 9" in page.read("#error") and page.read("#marks mark").startswith("<")
    assert overshoot(1) in page.read("#figures") and not page.browser.find_elements(
        "css selector", "img"
    )
    page.keep("stale")
    one_mass.write_text(before.replace("k = 20", "k = 30"))
    page.wait(lambda: page.find("#changed").is_displayed())
    page.find("#download").click()
    page.wait((page.folder / "one-mass.msd").exists)
    assert "onerror" in (page.folder / "one-mass.msd").read_text()
    page.find("#load").click()
    page.wait(lambda: overshoot(1, 30) in page.read("#figures"))
    one_mass.write_text(before)
    page.wait(lambda: overshoot(1) in page.read("#figures"))
    assert page.read("#stale") == ""


def test_a_mass_is_dragged_and_let_go(page, one_mass):
    page.find("#seek").send_keys(Keys.HOME)
    ActionChains(page.browser).drag_and_drop_by_offset(page.find("[data-node=x]"), 40, 0).perform()
    assert page.read("#drive", "value") == "release"
    assert 0.01 < float(page.read("#init", "value").removeprefix("x = ")) < 0.06


def test_a_sine_a_ghost_and_a_report(page):
    with serving(EXAMPLES / "quarter-car.msd") as address:
        page.open(address)
        Select(page.find("#layout")).select_by_visible_text("upright")
        page.find("#until").send_keys(Keys.CONTROL, "a", Keys.NULL, "6")
        page.browser.execute_async_script(MOVE_SLIDER, "bs", 40)
        page.find("#pin").click()
        page.browser.execute_async_script(MOVE_SLIDER, "bs", 130)
        page.find("#report").click()
        page.wait((page.folder / "quarter-car.html").exists)
        assert "bs=6980" in (page.folder / "quarter-car.html").read_text()
        page.keep("car")
        page.find("#gain").click()
        assert page.read("#drive", "value") == "sine"
        page.wait(lambda: "sin" in page.read("#response"))


def test_the_gallery_leads_to_a_nonlinear_model_that_fits_a_phone(page):
    with serving() as address:
        page.browser.get(address)
        page.wait(lambda: page.read("#gallery li:last-child svg"))
        page.keep("gallery")
        page.find("a[href$='=double-pendulum.msd']").click()
        page.wait(lambda: page.read("#picture [data-turns]", "tagName"))
        assert "linearisation" in page.read("#notes")
        page.keep("pendulum")
        page.browser.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": 375, "height": 2000, "deviceScaleFactor": 1, "mobile": False},
        )
        page.wait(lambda: page.read("html", "scrollWidth") <= 375)
        page.keep("phone")
        page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
