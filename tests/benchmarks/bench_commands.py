"""Whole commands from the terminal to the report, where start-up and loading count, beside the baseline."""

import pandas as pd

from baseline import Versions

RIVER = [
    "She sat on the bank of the river and watched the boats.",
    "Reeds grew thick along the muddy bank.",
    "They climbed the steep bank to reach the road.",
    "The river burst its bank after the storm.",
    "Fishermen lined the far bank of the canal.",
]
MONEY = [
    "The bank raised its interest rates again last week.",
    "He opened an account at the bank on the corner.",
    "The bank refused to lend them any more money.",
    "A robber walked into the bank at noon.",
    "Our bank charges a fee for every transfer.",
]


def run(arguments, scratch):
    versions, text, senses = (
        Versions(arguments.baseline, scratch),
        scratch / "ten.txt",
        scratch / "senses.csv",
    )
    text.write_text("\n".join([*RIVER, *MONEY]))
    definitions = {"river": "sloping land beside water", "money": "a firm that keeps and lends money"}
    pd.DataFrame(
        {"word": "bank", "sense": list(definitions), "definition": list(definitions.values())}
    ).to_csv(senses, index=False)
    induce = "-m", "probekit", "senses", text, "--word", "bank", "--out", "OUT"
    versions.compare("senses on ten sentences, the first time ever", *induce)
    versions.compare("senses on ten sentences", *induce, times=3)
    versions.compare("senses on ten sentences, all cached", *induce, times=3, keep_vectors=True)
    versions.compare(
        "tag on ten sentences", "-m", "probekit", "tag", text, "--senses", senses, "--out", "OUT"
    )
    # With no data, as on a new machine, it runs on the bundled sample alone.
    main_job = "-m", "probekit", "recipe", "clusterability.toml", "--out", "OUT"
    no_data = {"PROBEKIT_DATA": str(scratch / "no data"), "NLTK_DATA": ""}
    versions.compare("clusterability.toml", *main_job, **no_data)
    versions.compare("clusterability.toml, all cached", *main_job, times=3, keep_vectors=True, **no_data)
    for command in (["benchmark"], ["recipe", "intervention.toml"]):
        seconds, peak = versions.run("ours", "-m", "probekit", *command, "--out", "OUT", **no_data)
        print(f"{' '.join(command)}: {seconds:.0f} s, {peak:,.0f} MB", flush=True)
