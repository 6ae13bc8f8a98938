"""What naming and defining add to the time of encoding, on 100 usages of SemCor's 50 commonest words."""

import time
from unittest.mock import patch

import probekit
from probekit.analysis.sampling import by_word, usages_in
from probekit.meaning.naming.describing import Describer


def run(arguments, scratch):
    every = by_word(probekit.build("corpus", "semcor").component.usages(), None, 0)
    commonest = {word: every[word] for word in sorted(every, key=lambda word: -len(every[word]))[:50]}
    spent, describe = [], Describer.describe

    def timed(*given):
        started = time.perf_counter()
        described = describe(*given)
        spent.append(time.perf_counter() - started)
        return described

    with patch.object(Describer, "describe", timed):
        record = probekit.senses(usages_in(commonest), usages=100, device=arguments.device).record
    encoding = record["encodings"][0]["seconds"]
    print(f"Encoding: {encoding:.0f} s. Naming and defining: {spent[0]:.0f} s, or {spent[0] / encoding:.0%}.")
