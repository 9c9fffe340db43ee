import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. Without it the tests are skipped, or fail if MAZEFAST_REQUIRE_BROWSER=1."""
    give_up = pytest.fail if os.environ.get("MAZEFAST_REQUIRE_BROWSER") == "1" else pytest.skip
    program = shutil.which("chromium")
    if program is None:
        give_up("Chromium is not installed")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        give_up("playwright is not installed")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a local file, offline. The test fails if the page logs an error or asks for any other file."""
    context = browser.new_context(viewport={"width": 900, "height": 700}, offline=True)
    page, opened, problems = context.new_page(), set(), []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda ask: ask.url in opened or ask.url.startswith("data:") or problems.append(ask.url))

    def go(path):
        opened.add(path.as_uri())
        page.goto(path.as_uri())
        return page

    yield go
    context.close()
    assert problems == []
