"""A format that a plugin adds."""

from importlib.metadata import EntryPoint, entry_points
from runpy import run_path

import probekit
from probekit.cli import terminal
from probekit.engine.registry import Registry


def test_a_new_format_passes_its_checks_and_is_listed_and_searched(cli, tmp_path, monkeypatch):
    cli("new", "format", "my-turns")
    package = tmp_path / "probekit-my-turns"
    monkeypatch.syspath_prepend(next(package.rglob("probekit_my_turns.py")).parent)
    points = [*entry_points(group="probekit"), EntryPoint("my-turns", "probekit_my_turns", "probekit")]
    monkeypatch.setattr("probekit.engine.registry.entry_points", lambda group: points)
    written = run_path(str(next(package.rglob("test_*.py"))))
    [checks] = [value for name, value in written.items() if name.startswith("Test")]
    checks.run(checks.component)
    (tmp_path / checks.file_name).write_bytes(checks.content)
    table = probekit.find(checks.file_name, "bank")
    assert list(table.speaker) == ["Ada", "Bo"] and table.attrs["formats"] == {"my-turns": ["talk.turns"]}
    monkeypatch.setattr(terminal, "registry", Registry)
    listing = cli("list", "formats").out
    assert all(name in listing for name in ("my-turns", "conllu", "plain"))
