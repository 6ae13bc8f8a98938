"""Timing a command in this version and in an earlier one, by turns."""

import compileall
import os
import shutil
import subprocess
from pathlib import Path
from statistics import median
from unittest.mock import patch

from measure import in_a_process

_CHECKOUT = Path(__file__).parents[2]


class Versions:
    """The earlier one is taken from git, and runs on the libraries that are installed."""

    def __init__(self, revision, scratch):
        self._scratch, folder = scratch, scratch / revision
        folder.mkdir()
        archive = subprocess.run(["git", "archive", revision], cwd=_CHECKOUT, check=True, capture_output=True)
        subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
        (folder / "recipes").rename(folder / "probekit_recipes")
        # As an installed package is.
        for source in (folder, _CHECKOUT / "probekit", _CHECKOUT / "plugins"):
            compileall.compile_dir(source, quiet=2)
        path = os.pathsep.join(map(str, (folder, folder / "plugins")))
        self._environments = {"ours": {}, revision: {"PYTHONPATH": path}}

    def compare(self, label, *arguments, times=1, keep_vectors=False, **variables):
        """Prints each one's median time. `OUT` in the arguments stands for a new folder."""
        runs = {name: [] for name in self._environments}
        for _ in range(times):
            for name in runs:
                runs[name].append(self.run(name, *arguments, keep_vectors=keep_vectors, **variables))
        seconds = {name: median(seconds for seconds, _ in own) for name, own in runs.items()}
        cells = [
            f"{name} {seconds[name]:.1f} s, {max(mb for _, mb in own):,.0f} MB" for name, own in runs.items()
        ]
        ours, theirs = seconds.values()
        print(f"{label}: {'; '.join(cells)}; {theirs / ours:.2f} times as fast", flush=True)

    def run(self, name, *arguments, keep_vectors=False, **variables):
        """Each version has its own cache, which keeps the hashes of the models' files between runs."""
        cache, out = self._scratch / f"cache of {name}", self.out(name)
        shutil.rmtree(out, ignore_errors=True)
        if not keep_vectors:
            shutil.rmtree(cache / "vectors-1", ignore_errors=True)
        with patch.dict(os.environ, self._environments[name] | variables, PROBEKIT_CACHE=str(cache)):
            return in_a_process("-P", *(out if argument == "OUT" else argument for argument in arguments))

    def out(self, name):
        return self._scratch / f"results of {name}"

    @property
    def names(self):
        return list(self._environments)
