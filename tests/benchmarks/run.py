"""Speed and memory, for docs/performance.md. Run it on a quiet machine: tox -e bench -- [NAME...]"""

import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

BENCHMARKS = (
    "encoding", "kmeans", "host", "ari", "scaling", "commands", "search", "change", "screening", "senses",
    "naming", "tagging", "page", "streaming", "tuning", "recurrent",
)  # fmt: skip


def main():
    from support import SHARED

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; default: the first two"
    )
    parser.add_argument("--device", help="default: CUDA, then MPS, then CPU")
    parser.add_argument(
        "--words", type=int, help="encoding: sample this many mono and poly words, with all their pools"
    )
    parser.add_argument("--clusterer", action="append", help="tuning: only this one")
    parser.add_argument("--megabytes", type=int, default=100, help="search: the size of the text")
    parser.add_argument("--baseline", default="fb261a0", help="commands, search, change: a git revision")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown)}")
    if (SHARED / "data").is_dir():
        os.environ.setdefault("PROBEKIT_DATA", str(SHARED / "data"))
    for name in arguments.names or BENCHMARKS[:2]:
        print(f"\n== {name} ==", flush=True)
        with tempfile.TemporaryDirectory(prefix="probekit-bench-") as scratch:
            os.environ["PROBEKIT_CACHE"] = str(Path(scratch) / "cache")
            importlib.import_module(f"bench_{name}").run(arguments, Path(scratch))


if __name__ == "__main__":
    main()
