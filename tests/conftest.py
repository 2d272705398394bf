import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

# The tests use what `make assets` has fetched, and never the network.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

_NOT_INSTALLABLE = ("the sample data", "the 'fastsam' extra", "no CUDA device", "TUN devices")
"""The data is outside the repository, the extra is under the AGPL, and the rest are no packages."""


def pytest_addoption(parser):
    parser.addoption(
        "--no-skips", action="store_true", help="Fail if a test skips for want of a package."
    )


def pytest_sessionfinish(session):
    if not session.config.getoption("--no-skips"):
        return
    terminal = session.config.pluginmanager.get_plugin("terminalreporter")
    reasons = {report.longrepr[-1] for report in terminal.stats.get("skipped", [])}
    for reason in sorted(reasons):
        if not any(excuse in reason for excuse in _NOT_INSTALLABLE):
            terminal.write_line(f"\nRefused by --no-skips: {reason}", red=True)
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the sample data (../shared/data) is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def furniture():
    from tandem_sim.furniture import Furniture

    return Furniture()


@pytest.fixture
def open_page():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, trouble = browser.new_page(offline=True), []
        page.on("pageerror", trouble.append)
        page.on(
            "request",
            lambda request: request.url.startswith(("data:", "file:")) or trouble.append(request),
        )

        def opened(path):
            page.goto(path.as_uri())
            page.wait_for_selector("body[data-ready]")
            return page

        yield opened
        browser.close()
    assert not trouble
