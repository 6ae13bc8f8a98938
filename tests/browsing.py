"""Driving a report's editor. Downloads are read without being saved."""

import io

import pandas as pd
import pytest

KEEP_DOWNLOADS = """
const urlOf = URL.createObjectURL;
URL.createObjectURL = (blob) => urlOf((window.lastDownload = blob));
HTMLAnchorElement.prototype.click = function () { window.lastName = this.download; };
"""


@pytest.fixture
def page(browser):
    """With empty storage. It fails the test on a script error or a network request."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []
    context.add_init_script(KEEP_DOWNLOADS)
    context.set_default_timeout(10_000)
    opened = context.new_page()
    opened.on("pageerror", lambda error: faults.append(error.stack))
    opened.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    yield opened
    context.close()
    assert not faults, "\n".join(faults)


def show(page, report, word=""):
    page.goto("about:blank")
    page.goto(report.as_uri() + (word and f"#word-{word}"))
    wait_for_words(page)


def wait_for_words(page):
    page.locator("[data-words]:is(script, template)").wait_for(state="detached")


def control(within, name):
    return within.get_by_role("button", name=name)


def downloaded(page, name="Download the inventory"):
    control(page, name).dispatch_event("click")
    return page.evaluate("lastDownload.text()").removeprefix("\ufeff")


def inventory(page):
    return pd.read_csv(io.StringIO(downloaded(page)))


def save(page, path, name="Download the inventory"):
    path.write_bytes(downloaded(page, name).encode())
    return path


def fill_in(page, name, definition=None):
    """Types into the open form, whose first field has the focus, and submits it."""
    page.keyboard.type(name)
    if definition is not None:
        page.locator("dialog textarea").fill(definition)
    page.keyboard.press("Enter")


def choose(page, sense):
    page.get_by_role("radio", name=sense).check()
    page.keyboard.press("Enter")


def answer(page, count, keys):
    """Answers by each usage's column `kind`."""
    for _ in range(count):
        kind = page.locator(".queue .source").inner_text().partition("kind: ")[2].split()[0]
        page.keyboard.press(keys[kind])
