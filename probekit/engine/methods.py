"""What a run did, as a paragraph for a paper, with the references that it cites."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from probekit.components import Named, plain
from probekit.engine.recipe.loading import Recipe
from probekit.engine.recipe.options import options_of
from probekit.notes import note
from probekit.present.citing import cite, code, entries_of, key_of, mention, mentions, settings
from probekit.present.wording import layers_in_words, listed
from probekit.study import Study, Vectors


def described(
    recipe: Recipe, studies: Sequence[Study[Any]], controls: Sequence[Named[Any]], record: Mapping[str, Any]
) -> dict[str, Any]:
    """The keys `methods` and `references` of a run's record. `controls` has one of each kind that ran."""
    text = " ".join(_sentences(recipe, studies, controls, record))
    options = settings({key: plain(value) for key, value in recipe.experiment.options.items()})
    cited, components = set(re.findall(r"@([\w:./-]*\w)", text)), [named for _, named in recipe.components]
    entries = [entry for named in (*components, *controls) for entry in entries_of(named)]
    entries += recipe.experiment.traits.may_cite
    references = {key_of(entry): entry for entry in entries if key_of(entry) in cited}
    methods = f"{text}\n\nThe experiment's settings were {options}." if options else text
    return {"methods": methods, "references": list(references.values())}


def _sentences(
    recipe: Recipe, studies: Sequence[Study[Any]], controls: Sequence[Named[Any]], record: Mapping[str, Any]
) -> Iterator[str]:
    describe = recipe.experiment.traits.methods_paragraph
    method = describe(studies) if describe else ""
    origins = entries_of(recipe.experiment)
    yield (
        f"We ran the experiment {code(recipe.experiment.label)}{cite(origins)} in probekit "
        f"{record['versions']['probekit-core']} with seed {recipe.seed}, on "
        f"{listed((_corpus(study, record) for study in studies), len(studies))}."
    )
    if encoders := {vectors.label: vectors for study in studies for vectors in study.encoders}:
        named = (_encoder(vectors, record) for vectors in encoders.values())
        yield f"Vectors came from {listed(named, len(encoders))}, in {record['precision']}."
    if recipe.transforms:
        yield f"They went through {mentions(recipe.transforms)}."
    if method:
        yield method
    elif parts := list(_parts(recipe.experiment)):
        yield f"It used {mentions(parts)}."
    sources = {named.label: named for _, named in recipe.components if named.label in record["other_data"]}
    sources.pop(recipe.experiment.label, None)
    if sources:
        yield f"It also read {listed((mention(named, False) for named in sources.values()), len(sources))}."
    if kinds := record.get("controls"):
        known = {entry for vectors in encoders.values() for entry in entries_of(vectors.encoder)}
        entries = (entry for named in controls for entry in entries_of(named) if entry not in known)
        yield f"As controls, we ran it again with {listed(kinds)}{cite(entries)}."


def _parts(named: Named[Any]) -> Iterator[Named[Any]]:
    values = list(named.options.values())
    while values:
        value = values.pop(0)
        if isinstance(value, Named):
            yield value
        elif isinstance(value, Mapping | list | tuple):
            values += value.values() if isinstance(value, Mapping) else value


def _corpus(study: Study[Any], record: Mapping[str, Any]) -> str:
    version = record["corpora"][study.corpus.label]["version"]
    details = [code(version) if version else "", _unusual(study.corpus)]
    return _with_details(study.corpus, details)


def _encoder(vectors: Vectors, record: Mapping[str, Any]) -> str:
    named, version = vectors.encoder, record["encoders"][vectors.label]["version"]
    layers = layers_in_words(vectors.source_layers)
    details = [code(version) if version else "", layers, named.traits.vector_in_words, _unusual(named)]
    return _with_details(named, details)


def _unusual(named: Named[Any]) -> str:
    """Its options that are not at their defaults, and could change a result."""
    declared = options_of(named.factory) if named.factory else {}
    given = {
        key: plain(value)
        for key, value in named.options.items()
        if key in declared and declared[key].changes_vectors
    }
    changed = {key: value for key, value in given.items() if value != plain(declared[key].default)}
    # A component inside it is at its default if that names it.
    return settings(
        {
            key: value
            for key, value in changed.items()
            if not isinstance(value, dict) or value.get("name") != declared[key].default
        }
    )


def _with_details(named: Named[Any], details: Sequence[str]) -> str:
    text = "; ".join(filter(None, details))
    return mention(named, with_options=False) + (f" ({text})" if text else "")


def note_faulty_citations(recipe: Recipe) -> None:
    for _, named in recipe.components:
        if named.traits.citations and not entries_of(named):
            note(f"{named.label} is not cited, as its `citations` are no BibTeX entries.")
