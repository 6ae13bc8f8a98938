"""English names, homographs and sentences, from WordNet and SemCor. See scripts/make_english_tables.py."""

import json
import lzma
from functools import cache
from pathlib import Path
from typing import Any

PATH = Path(__file__).with_name("english_tables.json.xz")


@cache
def table(name: str) -> Any:
    return json.loads(lzma.decompress(PATH.read_bytes()))[name]
