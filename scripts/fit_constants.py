"""Derives the tuned constants again from the development sets, and prints what each is worth.

    probekit data get semcor wordnet monopoly dwug_en dwug_de dwug_de_sense nordiachange
    python scripts/fit_constants.py [inducer|calibration|rank|verdict] ...

`score` is with the shipped value, and `low` and `high` bound its 95% interval. `score_derived` is with the
derived value, and `score_without` with the constant at its neutral value. No source file is changed.
"""

import argparse
from importlib import import_module

import pandas as pd

METHODS = ("inducer", "calibration", "rank", "verdict")
COLUMNS = [
    "constant",
    "shipped",
    "derived",
    "measure",
    "score",
    "low",
    "high",
    "score_derived",
    "score_without",
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("methods", nargs="*", help="By default, all.")
    methods = parser.parse_args().methods or METHODS
    if unknown := sorted(set(methods) - set(METHODS)):
        parser.error(f"There is no method {unknown[0]}. Choose from {', '.join(METHODS)}.")
    for method in methods:
        table = pd.DataFrame(import_module(f"constants.{method}").fit())[COLUMNS]
        print(f"\n{method}\n{table.to_string(index=False, float_format='{:.3f}'.format)}")
