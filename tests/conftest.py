import gc
import os
import shutil
import sys
from contextlib import chdir, nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import probekit
import tiny_models
from probekit.cli import main
from probekit.report import figures
from probekit.results import Figure, Panel, Series
from support import SHARED, lacking

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# As in the command line. With torch and transformers loaded, each full collection is slow.
gc.set_threshold(100_000, 20, 20)
# A folder of spaCy models that were unpacked, and not installed.
sys.path += filter(None, [os.environ.get("PROBEKIT_SPACY_MODELS")])


@pytest.fixture(autouse=True)
def fresh_machine(request, tmp_path, monkeypatch):
    """No data, an empty cache and an empty working folder. The paper's long runs keep the user's cache."""
    monkeypatch.chdir(tmp_path)
    # Starting a process for each run would slow the suite.
    monkeypatch.setattr(figures, "helper_waiting", nullcontext)
    if request.node.get_closest_marker("paper"):
        return
    import nltk

    # The same on every machine.
    monkeypatch.setattr("probekit.engine.workers.this_machine.has_bfloat16", lambda device: False)
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setenv("PROBEKIT_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("PROBEKIT_CACHE", str(tmp_path / "cache"))
    for variable in ("PROBEKIT_CACHE_LIMIT", "NLTK_DATA"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def shared(fresh_machine, monkeypatch):
    if not (SHARED / "data").is_dir():
        lacking(f"the reference data in {SHARED}")
    monkeypatch.setenv("PROBEKIT_DATA", str(SHARED / "data"))
    return SHARED


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    return tiny_models.transformer(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def downloaded():
    def download(name):
        try:
            probekit.build("encoder", name).component.prepare(download=True)
        except probekit.Unavailable as error:
            lacking(f"{name}: {error}")
        return name

    return download


@pytest.fixture
def no_downloaded_models(monkeypatch, tmp_path):
    """No model of the hub is here, and fetching one fails the test."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.list_repo_files", lambda model, **_: pytest.fail(f"Fetched {model}"))


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments, status=0):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["probekit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        outcome = Outcome(stop.value.code or 0, *capsys.readouterr())
        assert outcome.status == status, outcome
        return outcome

    return run


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        with chdir(tmp_path_factory.mktemp("browser")):
            launched = _launched(playwright)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A page in a headless browser, which fails the test on a script error or a network request."""
    opened, faults = browser.new_page(), []
    opened.on("pageerror", lambda error: faults.append(error))
    opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    opened.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    yield opened
    for context in browser.contexts:
        context.close()
    assert not faults


def _launched(playwright):
    """The system's Chromium or, for `tox -e firefox`, its Firefox."""
    if os.environ.get("PROBEKIT_BROWSER") == "firefox":
        if not (firefox := shutil.which("firefox") or shutil.which("firefox-esr")):
            pytest.fail("Firefox is not on the PATH.", pytrace=False)
        folder = Path("downloads").absolute()
        return playwright.firefox.launch(
            channel="moz-firefox", executable_path=firefox, downloads_path=folder
        )
    chromium = (
        os.environ.get("PROBEKIT_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    if not chromium:
        lacking("Chromium on the PATH, or in PROBEKIT_CHROMIUM")
    return playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@cache
def _one_drawing():
    return figures.draw(Figure("any", "", [Panel("", "x", "y", [Series("", [0, 1], [0, 1])])]))


@pytest.fixture
def undrawn_figures(monkeypatch):
    """For tests that save runs and look at no figure, since drawing would take much of their time."""
    monkeypatch.setattr(figures, "draw_all", lambda wanted: (_one_drawing() for _ in wanted))
