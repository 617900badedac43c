import os
import shutil

import pytest

pytest.register_assert_rewrite("tests.web.visitor", "tests.web.playing")

from playwright.sync_api import expect, sync_playwright  # noqa: E402

from tests.processes import PATIENCE_SECONDS  # noqa: E402
from tests.web.visitor import Visitor, serving  # noqa: E402

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One browser at a time, however many processes run the tests."""
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("browser"))


# Not for the session: Playwright holds this thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser():
    """Naming a browser in CONCHE_TEST_CHROMIUM makes its absence a failure, not a skip."""
    named = os.environ.get("CONCHE_TEST_CHROMIUM")
    program = next(filter(None, map(shutil.which, [named] if named else NAMES)), None)
    if named and not program:
        pytest.fail(f"CONCHE_TEST_CHROMIUM is {named!r}, and there is no such program.")
    if not program:
        pytest.skip("Browser tests need Chromium: put it on PATH, or in CONCHE_TEST_CHROMIUM.")
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as conche:
        yield conche


@pytest.fixture
def visit(browser, site):
    """Opens a window with storage of its own. Any error in its console fails the test."""
    visitors = []

    def open_window(name=None, *, at=site, **options):
        visitors.append(Visitor(browser, at, name, **options))
        return visitors[-1]

    yield open_window
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.context.close()
    assert errors == []
