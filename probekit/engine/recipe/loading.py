"""Reading and checking a recipe. Nothing here opens a corpus or loads a model."""

import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from probekit.components import Named
from probekit.engine.recipe.axis import PARAMETERS, axis_of
from probekit.engine.recipe.builder import Builder, as_list
from probekit.engine.recipe.expanding import each_checkpoint, each_read
from probekit.engine.recipe.options import Option
from probekit.engine.recipe.origin import Origin, Place
from probekit.engine.registry import Registry
from probekit.errors import ProbekitError, Unavailable, suggest
from probekit.notes import Notes, note
from probekit.protocols import Corpus, Encoder, Transform
from probekit.study import Experiment
from probekit.system.files import open_text, user_path

FORMAT = 1
MAX_CHARACTERS = 1_000_000
T = TypeVar("T")
_KEYS = (
    "format", "seed", "corpora", "encoders", "layers", "transforms", "experiment", "controls", "full_study",
    "command", "read", "against",
)  # fmt: skip
_LAYERS = Option(list[int] | None, None, bounds={"min_length": 1})
_CORPUS_KEYS = {"optional": Option(bool, False)}
_ENCODER_KEYS = {
    **_CORPUS_KEYS,
    "corpora": Option(list[str] | None, None),
    "layers": _LAYERS,
    "numbers": Option(dict[str, int | float] | None, None),
    "series": Option(str | None, None),
}


@dataclass(frozen=True, eq=False)
class Listed(Generic[T]):
    """A corpus or encoder, with what the recipe says about its place in the run."""

    named: Named[T]
    optional: bool = False
    corpora: Sequence[str] | None = None
    layers: Sequence[int] | None = None
    #: For a sweep: the encoder's own numbers by name, and the line that it is on.
    numbers: Mapping[str, float] | None = None
    series: str | None = None
    #: For one of the recipe's reads, the label of the encoder that is read.
    part_of: str | None = None

    def spec(self) -> dict[str, Any]:
        settings = {key: getattr(self, key) for key in _ENCODER_KEYS}
        return self.named.spec() | {key: value for key, value in settings.items() if value}


@dataclass(frozen=True)
class Recipe:
    name: str
    seed: int
    corpora: Sequence[Listed[Corpus]]
    encoders: Sequence[Listed[Encoder]]
    layers: Sequence[int] | None
    transforms: Sequence[Named[Transform]]
    experiment: Named[Experiment]
    #: Every component at any depth, with its kind.
    components: Sequence[tuple[str, Named[Any]]]
    controls: bool = False
    #: The command that a run on samples alone points to.
    full_study: str | None = None
    #: What is read from each encoder that is `written` in the recipe. `encoders` has one for each read.
    read: Sequence[str] | None = None
    written: Sequence[Listed[Encoder]] = ()
    #: The name of the number that a sweep is against.
    against: str | None = None
    #: A command's notes on the input that it filled in.
    notes: Sequence[str] = ()
    #: Every path that it names or was read from, resolved.
    files: frozenset[Path] = frozenset()

    @property
    def default_precision(self) -> str:
        return "auto" if self.experiment.traits.allows_bfloat16 else "float32"

    def resolved(self) -> dict[str, Any]:
        """The recipe with every default filled in. It runs again as it stands."""
        return {
            "format": FORMAT,
            "seed": self.seed,
            "corpora": [listed.spec() for listed in self.corpora],
            "encoders": [listed.spec() for listed in self.written],
            **({"read": self.read} if self.read else {}),
            **({"against": self.against} if self.against else {}),
            **({"layers": self.layers} if self.layers else {}),
            "transforms": [named.spec() for named in self.transforms],
            "experiment": self.experiment.spec(),
            **({"controls": True} if self.controls else {}),
        }


@dataclass
class Draft:
    """A recipe that has been read, and is not yet checked."""

    document: dict[str, Any]
    origin: Origin
    notes: Notes = field(default_factory=Notes)
    #: The files that a command has read to fill it in.
    files: list[Path] = field(default_factory=list)

    @staticmethod
    def of(document: Mapping[str, Any], origin: Origin) -> "Draft":
        return Draft(_copied(document), origin)

    def set(self, dotted: str, value: Any, flag: str) -> None:
        if dotted == "experiment.name" and self.origin.is_command:
            # The command's own defaults are not for another experiment.
            given = {place[1] for place in self.origin.overrides if place[0] == "experiment" and place[1:]}
            self.document["experiment"] = {key: self.document["experiment"][key] for key in given}
        self.origin.overrides[_assign(self.document, dotted, value)] = flag


def load_recipe(
    source: str | os.PathLike[str] | Mapping[str, Any] | Draft,
    registry: Registry,
    *,
    corpora: Any = None,
    encoders: Any = None,
    read: Any = None,
    against: str | None = None,
    settings: Mapping[str, Any] | None = None,
    encoding: str = "utf-8",
) -> Recipe:
    if isinstance(source, Mapping):
        source = Draft.of(source, Origin())
    draft = source if isinstance(source, Draft) else read_draft(source, registry, encoding)
    for key, flag, given in (("corpora", "--corpus", corpora), ("encoders", "--encoder", encoders)):
        if given is not None:
            draft.set(key, as_list(given), flag)
    for key, given in (("read", read), ("against", against)):
        if given is not None:
            draft.set(key, given, f"--{key}")
    for dotted, value in (settings or {}).items():
        draft.set(dotted, value, f"--set {dotted}")
    with draft.notes.collecting():
        built = _build(draft.document, Builder(registry, draft.origin, {"encoding": encoding}))
    values = (value for _, named in built.components for value in named.options.values())
    items = [item for value in values for item in as_list(value)]
    paths = [item for item in items if isinstance(item, Path)]
    paths += [Path(item) for item in items if isinstance(item, str) and Path(item).is_absolute()]
    files = (path.resolve() for path in (*paths, *draft.files, draft.origin.file) if path)
    return replace(built, notes=draft.notes, files=frozenset(files))


def parse_setting(text: str) -> tuple[str, Any]:
    """`KEY=VALUE` from the command line. A bare word is a string, since shells take quotes away."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not key or not equals or not value:
        raise ProbekitError(f"--set {text}: write KEY=VALUE, as in --set seed=1.")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        if value[0] in "[{\"'":
            raise ProbekitError(
                f'--set {text}: the value is not TOML. Quote it for the shell, as in {key}=\'["a", "b"]\'.'
            ) from None
        return key, value


def read_draft(source: str | os.PathLike[str], registry: Registry, encoding: str = "utf-8") -> Draft:
    path = user_path(source)
    if not path.is_file():
        shipped = {entry.name: entry.item for entry in registry.entries("recipe")}
        found = shipped.get(str(source)) or shipped.get(f"{source}.toml")
        if not found:
            raise ProbekitError(f"'{source}' is no file and no shipped recipe. {suggest(path.name, shipped)}")
        path, encoding = found, "utf-8"
    with open_text(path, encoding) as stream:
        text = stream.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise ProbekitError(f"{path} is over the limit of {MAX_CHARACTERS:,} characters for a recipe.")
    try:
        return Draft(tomllib.loads(text), Origin(path.absolute(), text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hints = [
            " Write paths with / or in 'single quotes'." if "\\" in text else "",
            ' Use straight quotes ("), not curly ones.' if set(text) & set("“”‘’„") else "",
        ]
        raise ProbekitError(f"{path} is not valid TOML: {error}.{''.join(hints)}") from None


def _copied(value: Any) -> Any:
    """A copy of the tables and lists, which shares any ready objects in them."""
    if isinstance(value, Mapping):
        return {key: _copied(item) for key, item in value.items()}
    return [_copied(item) for item in value] if isinstance(value, list | tuple) else value


def _assign(document: dict[str, Any], dotted: str, value: Any) -> Place:
    """In a list, a step is a position from 0, or an entry's label or name."""
    node: Any = document
    place: list[str | int] = []
    steps = dotted.split(".")
    for depth, step in enumerate(steps, 1):
        key: Any = step
        if isinstance(node, list):
            names = [e.get("label", e.get("name")) if isinstance(e, dict) else e for e in node]
            positions = {str(name): i for i, name in enumerate(names)} | {str(i): i for i in range(len(node))}
            if step not in positions:
                raise ProbekitError(f"--set {dotted}: the list has no '{step}'. {suggest(step, positions)}")
            key = positions[step]
        place.append(key)
        if depth == len(steps):
            node[key] = _copied(value)
            break
        child = node[key] if isinstance(node, list) else node.get(key, {})
        node[key] = child if isinstance(child, dict | list) else {"name": child}
        node = node[key]
    return tuple(place)


def _build(document: dict[str, Any], builder: Builder) -> Recipe:
    origin = builder.origin
    version = builder.check(Option(int, bounds={"ge": 1}), document.get("format", FORMAT), ("format",))
    if version > FORMAT:
        raise origin.error(("format",), f"This is a format {version} recipe. Upgrade probekit to run it.")
    for key in document:
        if key not in _KEYS:
            place = next((place for place in origin.overrides if place[0] == key), (key,))
            raise origin.error(place, f"A recipe has no key '{key}'. {suggest(key, _KEYS)}")
    if "experiment" not in document:
        raise origin.error((), "The recipe needs an [experiment] table with a name.")
    seed = builder.check(Option(int, bounds={"ge": 0, "lt": 2**31}), document.get("seed", 0), ("seed",))
    layers = builder.check(_LAYERS, document.get("layers"), ("layers",))
    corpora = _listed(builder, "corpus", "corpora", document, _CORPUS_KEYS)
    encoders = _listed(builder, "encoder", "encoders", document, _ENCODER_KEYS)
    transforms = builder.build_all("transform", document.get("transforms", []), ("transforms",))
    experiment = builder.build("experiment", document["experiment"], ("experiment",))
    if not corpora:
        raise origin.error(("corpora",), 'Name a corpus from `probekit list`, as corpora = ["NAME"].')
    if not encoders and experiment.traits.uses_encoders:
        raise origin.error(("encoders",), 'Name an encoder from `probekit list`, as encoders = ["NAME"].')
    labels = [listed.named.label for listed in corpora]
    for index, encoder in enumerate(encoders):
        known = [*labels, *(entry.name for entry in builder.registry.entries("corpus"))]
        for name in encoder.corpora or ():
            if name not in known and name.partition(":")[0] not in known:
                message = f"There is no corpus '{name}'. {suggest(name, known)}"
                raise origin.error(("encoders", index, "corpora"), message)
    name = origin.file.stem if origin.file else origin.name or experiment.name
    controls = builder.check(Option(bool), document.get("controls", False), ("controls",))
    full_study = builder.check(Option(str | None), document.get("full_study"), ("full_study",))
    recipe = Recipe(
        name, seed, corpora, encoders, layers, transforms, experiment, builder.built, controls, full_study
    )
    return _with_sweeps(recipe, document, builder)


def _with_sweeps(recipe: Recipe, document: Mapping[str, Any], builder: Builder) -> Recipe:
    read = builder.check(Option(list[str] | None), document.get("read"), ("read",))
    against = builder.check(Option(str | None), document.get("against"), ("against",))
    encoders = list(_reads_of(recipe.encoders, read, builder) if read else recipe.encoders)
    # Parameters are counted once the models are downloaded.
    if against and against != PARAMETERS:
        axis_of({listed.named.label: listed.spec() for listed in encoders}, against)
    return replace(recipe, encoders=encoders, written=recipe.encoders, read=read, against=against)


def _reads_of(
    encoders: Sequence[Listed[Encoder]], reads: Sequence[str], builder: Builder
) -> Iterator[Listed[Encoder]]:
    for listed in encoders:
        try:
            for named in each_read(listed.named, reads):
                yield replace(listed, named=named, part_of=listed.named.label)
        except ProbekitError as error:
            if not (listed.optional and isinstance(error, Unavailable)):
                raise builder.origin.error(("read",), str(error)) from None
            note(f"{error} It is left out.")


def _listed(
    builder: Builder, kind: str, key: str, document: dict[str, Any], keys: Mapping[str, Option]
) -> list[Listed[Any]]:
    listed: list[Listed[Any]] = []
    for index, spec in enumerate(as_list(document.get(key, []))):
        table, place = spec if isinstance(spec, Mapping) else {}, (key, index)
        settings = {
            name: builder.check(option, table.get(name, option.default), (*place, name))
            for name, option in keys.items()
        }
        for one in each_checkpoint(spec, builder, place) if kind == "encoder" else [spec]:
            named = builder.build(kind, one, place, tuple(keys))
            builder.check_is_new(named, (other.named for other in listed), place)
            listed.append(Listed(named, **settings))
    return listed
