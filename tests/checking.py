"""Answering a report's queue, as its page does."""

import json

import pandas as pd

from probekit.analysis.frames import inventory_table
from probekit.results import WordList


def clusters_of(run):
    lists = (
        block for section in run.result.sections for block in section.blocks if isinstance(block, WordList)
    )
    return [cluster for words in lists for entry in words.entries for cluster in entry.clusters]


def queue_of(run, part="Random sample"):
    """The usages and their proposals, in the page's order."""
    items = [
        (usage, proposal)
        for cluster in clusters_of(run)
        for usage, proposal in zip(cluster.usages, cluster.proposals, strict=False)
        if proposal and (proposal.part or ("Random sample" if proposal.mark else "Most doubtful")) == part
    ]
    return sorted(items, key=lambda item: item[1].order)


def answered(run, inventory, items=None):
    """The inventory, with each usage's column `gold` as its answer. Any other gold sense is none of these."""
    items, senses = queue_of(run) if items is None else items, list(inventory.sense.dropna().unique())
    golds = [usage.meta["gold"] for usage, _ in items]
    answers = inventory_table([usage for usage, _ in items]).assign(
        sense=[gold if gold in senses else None for gold in golds],
        checked=[proposal.mark or "yes" for _, proposal in items],
        none_of=[None if gold in senses else json.dumps(senses) for gold in golds],
    )
    kept = inventory[~inventory.text.isin(answers.text)] if "text" in inventory else inventory
    return pd.concat([kept, answers], ignore_index=True)
