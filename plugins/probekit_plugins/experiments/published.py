"""The papers' own tables, from `published.toml`."""

import tomllib
from pathlib import Path

PUBLISHED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
