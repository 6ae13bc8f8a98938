"""A dry run says what a run would do, and downloads no model."""

import shlex
from pathlib import Path

import pandas as pd
import pytest

from samples import MONEY, RIVER, bank_dictionary, bank_usages
from support import ROOT

LENS = ROOT / "plugins" / "probekit_plugins" / "encoders" / "huggingface" / "lenses" / "bert.lens"


@pytest.fixture(autouse=True)
def inputs(fresh_machine):
    usages = (
        row | {"year": year}
        for word in ("bank", "kettle")
        for year, topic in ((1900, RIVER), (2000, MONEY))
        for row in bank_usages(topic, 12, year, word)
    )
    pd.DataFrame(usages).to_csv("usages.csv", index=False)
    pd.DataFrame(bank_dictionary()).to_csv("senses.csv", index=False)


@pytest.mark.parametrize(
    "command",
    [
        "rank usages.csv",
        "senses usages.csv --language de",
        f"senses usages.csv --lens '{LENS}'",
        "senses usages.csv --encoder random:bert",
        "tag usages.csv --senses senses.csv",
        "change usages.csv --word bank --by year",
        "benchmark --corpus semcor-sample --quick --controls",
        "benchmark --corpus semcor-sample --quick --read heads",
        "benchmark --corpus semcor-sample --quick --against parameters --encoder bert --encoder mbert",
        'recipe clusterability.toml --set transforms=[\\"lens\\"]',
        "recipe intervention.toml",
    ],
)
def test_no_model_is_downloaded(cli, no_downloaded_models, command):
    assert "downloading" in cli(*shlex.split(command), "--dry-run").out


def test_nor_is_an_adapter_s_base(cli, no_downloaded_models):
    Path("adapter").mkdir()
    Path("adapter/adapter_model.safetensors").touch()
    Path("adapter/adapter_config.json").write_text('{"base_model_name_or_path": "openai-community/gpt2"}')
    shown = cli("senses", "usages.csv", "--encoder", "hf:adapter", "--read", "heads", "--dry-run")
    assert shown.out.count("downloading") == 12


def test_usages_that_are_still_to_be_found_are_not_called_cached(cli, tiny_bert):
    shown = cli("tag", "usages.csv", "--senses", "senses.csv", "--encoder", f"hf:{tiny_bert}", "--dry-run")
    assert "finds" in shown.out and "nothing" not in shown.out
