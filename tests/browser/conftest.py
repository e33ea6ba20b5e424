"""One build of the site, served on this machine and opened in Chromium."""

import os
import shutil
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from lecturelib._course import COURSE
from lecturelib.publish.book import Book
from lecturelib.publish.build import build_site
from lecturelib.publish.serve import open_server

expect.set_options(timeout=40_000)
# Each new window would otherwise start a process for an address bar that nobody sees.
FLAGS = ["--disable-quic", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A fresh build, unless LECTURELIB_SITE names one to look at."""
    if built := os.environ.get("LECTURELIB_SITE"):
        return Path(built)
    return build_site(Book(COURSE), tmp_path_factory.mktemp("build"))


@pytest.fixture(scope="module")
def address(site):
    with open_server(site, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def visit(browser, address):
    """Open a page. The test fails on any outside request, missing file or console error."""
    context, faults = browser.new_context(), []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    context.route(lambda url: not url.startswith((address, "blob:")), refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on(
        "console",
        lambda message: (
            message.type == "error" and faults.append(f"{message.text} {message.location}")
        ),
    )

    def open_page(path, width=1280, height=720, theme="light"):
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(color_scheme=theme)
        assert page.goto(f"{address}/{path}").ok
        page.wait_for_selector("body.ll-ready, body.fitted", state="attached")
        return page

    yield open_page
    context.close()
    assert not faults


def answer(page, name, text):
    """Type code or numbers into an exercise and check it. Returns where its verdict appears."""
    task = page.locator(f".ll-task[data-name={name}]")
    if isinstance(text, str):
        task.locator(".cm-content").fill(text)
    else:
        for key, value in text.items():
            task.locator(f'input[data-key="{key}"]').fill(value)
    task.get_by_role("button", name="Check").click()
    return task.locator(".ll-result")


def work_slider(page):
    slider = page.locator(".ll-slider").first
    before = (
        slider.locator("img:visible").get_attribute("src"),
        slider.locator("output").inner_text(),
    )
    at_end = slider.locator("input").evaluate("input => input.value == input.max")
    slider.locator("input").press("ArrowLeft" if at_end else "ArrowRight")
    assert slider.locator("img:visible").get_attribute("src") != before[0]
    assert slider.locator("output").inner_text() != before[1]


def work_quiz(page):
    question = page.locator(".ll-quiz fieldset").first
    expect(question.locator(".ll-why:visible")).to_have_count(0)
    question.locator("input").first.press("Space")
    verdicts = []
    for _ in range(question.locator("input").count()):
        verdicts.append(question.locator(".ll-why:visible b").first.inner_text())
        page.keyboard.press("ArrowDown")
    assert sorted(verdicts) == ["No."] * (len(verdicts) - 1) + ["Right."]


@pytest.fixture
def work():
    """Operate chapter 1's slider and quiz by keyboard, wherever they are shown."""
    return SimpleNamespace(slider=work_slider, quiz=work_quiz)
