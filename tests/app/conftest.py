import shutil
from pathlib import Path

import pytest
from app_driving import OFFLINE, User, running_app

EXAMPLE_LEARNER = Path(__file__).parents[2] / "plugins" / "example-learner"
HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def plugins(tmp_path_factory):
    """The path on which the example learner and endless_learner count as installed."""
    site = tmp_path_factory.mktemp("site")
    (info := site / "example-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: example\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[ported]\nmain = ported_significance_tree\nendless = endless_learner\n"
    )
    return [site, EXAMPLE_LEARNER, HERE]


@pytest.fixture(scope="session")
def address(plugins):
    pytest.importorskip("shiny", reason="the app needs the extra app")
    with running_app(paths=plugins) as (_, address):
        yield address


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("shiny", reason="the app needs the extra app")
    api = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("the browser tests need chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        yield context


@pytest.fixture
def user(context, address):
    user = User(context.new_page(), address)
    yield user
    assert not user.errors and user.page.locator("#ended").is_hidden()
    assert not user.page.locator(".shiny-output-error").count()
    assert all(each.startswith((address, "data:", "blob:")) for each in user.requests)
