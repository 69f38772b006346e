import re
import shutil
from functools import partial
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.serving import SECONDS_FOR_JOBS, address_in, serving
from tests.site.server import environment

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory, nltk_data):
    names = ("chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None) or pytest.skip("needs Chromium")
    folder = tmp_path_factory.mktemp("site")
    log = folder / "log"
    with (
        serving(environment(folder, NLTK_DATA=nltk_data), log, "--demo"),
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=chromium)
        window = partial(
            browser.new_context, base_url=address_in(log), viewport={"width": 1400, "height": 900}
        )
        with window() as context:
            page = context.new_page()
            page.goto(re.search(r"\S+/setup/\S+", log.read_text())[0])
            page.get_by_label("Username").fill("admin")
            for field in page.locator("[type=password]").all():
                field.fill("quiet-harbour-7")
            page.get_by_role("button", name="Create the account").click()
            expect(page.get_by_text("A language model wrote")).to_be_visible()
            expect(page.locator(".jobs")).to_have_count(0, timeout=SECONDS_FOR_JOBS * 1000)
            demo = page.get_by_role("link", name="Read").get_attribute("href")
            signed_in = partial(window, storage_state=context.storage_state())
        yield SimpleNamespace(window=signed_in, demo=demo)


@pytest.fixture
def page(site):
    """Tabs close with their window. `page.close()` can wait for ever if the tab is navigating."""
    errors = []
    with site.window() as context:
        context.on("weberror", lambda error: errors.append(error.error))
        context.on(
            "console",
            lambda message: "Content Security" in message.text and errors.append(message.text),
        )
        yield context.new_page()
    assert not errors
