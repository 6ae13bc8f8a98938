"""Finding plugins, and looking up what they offer. One faulty plugin never stops the others."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

import pluggy

from probekit import hooks
from probekit.components import KINDS, Component
from probekit.errors import ProbekitError, suggest

OUR_PACKAGE = "probekit-core"


@dataclass(frozen=True)
class Entry:
    """A component, recipe, function or data set, with the package that offers it."""

    kind: str
    name: str
    summary: str
    package: str
    item: Any


class Registry:
    def __init__(self, points: Iterable[EntryPoint] | None = None) -> None:
        self.problems: list[str] = []
        self._entries: dict[tuple[str, str], Entry] = {}
        self._contested: dict[tuple[str, str], str] = {}
        self._managers: list[tuple[str, pluggy.PluginManager]] = []
        claims: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for point in entry_points(group="probekit") if points is None else points:
            for entry in self._load(point):
                claims[entry.kind, entry.name].append(entry)
        for key, claimants in claims.items():
            self._settle(key, claimants)

    def _load(self, point: EntryPoint) -> list[Entry]:
        package = point.dist.name if point.dist else point.name
        # A manager for each plugin, so that a hook that raises disables only its own package.
        manager = pluggy.PluginManager("probekit")
        manager.add_hookspecs(hooks)
        try:
            manager.register(point.load(), point.name)
            manager.check_pending()
            entries = [_component_entry(item, package) for item in _gather(manager.hook.probekit_components)]
            entries += [_recipe_entry(Path(item), package) for item in _gather(manager.hook.probekit_recipes)]
            for address in _gather(manager.hook.probekit_functions):
                entries.append(Entry("function", address.partition(":")[2], "", package, address))
            for dataset in _gather(manager.hook.probekit_datasets):
                entries.append(Entry("data set", dataset.name, dataset.summary, package, dataset))
        except (Exception, SystemExit) as error:
            self.problems.append(f"The plugin in {package} failed to load: {type(error).__name__}: {error}")
            return []
        self._managers.append((package, manager))
        return entries

    def _settle(self, key: tuple[str, str], claimants: list[Entry]) -> None:
        """Built-in names keep their meaning. Between other packages, a guess could be wrong."""
        winners = claimants if len(claimants) == 1 else [c for c in claimants if c.package == OUR_PACKAGE]
        if winners:
            self._entries[key] = winners[0]
        if len(claimants) > 1:
            packages = " and ".join(sorted(claimant.package for claimant in claimants))
            outcome = f"The one in {OUR_PACKAGE} is used." if winners else "Uninstall one to use the name."
            self._contested[key] = f"The {key[0]} '{key[1]}' is claimed by {packages}. {outcome}"
            self.problems.append(self._contested[key])

    def entries(self, kind: str) -> list[Entry]:
        return sorted((e for e in self._entries.values() if e.kind == kind), key=lambda entry: entry.name)

    def by_precedence(self, kind: str) -> list[Entry]:
        """Other packages' first, as they are the more particular, and each package's in its own order."""
        entries = (entry for entry in self._entries.values() if entry.kind == kind)
        return sorted(entries, key=lambda entry: (entry.package == OUR_PACKAGE, entry.package))

    def find(self, kind: str, name: str) -> Entry:
        if entry := self._entries.get((kind, name)):
            return entry
        if contested := self._contested.get((kind, name)):
            raise ProbekitError(contested)
        entries = self.entries(kind)
        hint = suggest(name, (entry.name for entry in entries))
        if kind in ("corpus", "encoder") and ("/" in name or "." in name or name.count("-") > 1):
            openers = [f"'{e.name}:{name}'" for e in entries if e.item.argument in ("model", "path")]
            hint = f"Did you mean {' or '.join(openers)}?"
        raise ProbekitError(f"There is no {kind} '{name}'. {hint}")

    def add_commands(self, app: Any) -> None:
        for package, manager in self._managers:
            try:
                manager.hook.probekit_commands(app=app)
            except Exception as error:
                self.problems.append(f"The commands in {package} failed to load: {error}")


def _gather(hook: Callable[[], list[Iterable[Any]]]) -> list[Any]:
    return [item for items in hook() for item in items]


def _component_entry(component: Component, package: str) -> Entry:
    if component.kind not in KINDS:
        raise ValueError(f"'{component.kind}' is no kind of component. {suggest(component.kind, KINDS)}")
    if not component.name or ":" in component.name:
        raise ValueError(f"'{component.name}' cannot be a name: it is empty or holds a colon")
    documented = "" if isinstance(component.factory, str) else component.factory.__doc__ or ""
    summary = component.summary or documented.strip().partition("\n")[0]
    return Entry(component.kind, component.name, summary, package, component)


def _recipe_entry(path: Path, package: str) -> Entry:
    first_line = path.read_text(encoding="utf-8").partition("\n")[0]
    summary = first_line.lstrip("# ") if first_line.startswith("#") else ""
    return Entry("recipe", path.name, summary, package, path)
