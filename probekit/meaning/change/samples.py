"""Drawing each word's usages evenly from the groups."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median_low

from probekit.analysis.copies import lot_of
from probekit.meaning.change.groups import Settled
from probekit.protocols import Found
from probekit.study import MAX_USAGES_PER_WORD
from probekit.usage import Usage

LEAST_USAGES = 10
#: So few usages, long before or after the rest, do not stretch a word's span.
_MOST_OUTLIERS = 4
#: A group's distinct usages, by their random keys.
_ByKey = dict[int, Usage]


@dataclass(frozen=True)
class Sample:
    """One word's usages, by group."""

    #: By the groups that are compared, in order. One with too few usages is missing, or pooled with others.
    usages: Mapping[str, Sequence[Usage]]
    #: For each of those, the input's groups that it holds.
    members: Mapping[str, Sequence[str]]
    #: By the input's groups: how often the word occurs, and in how many distinct sentences up to the limit.
    found: Mapping[str, int]
    distinct: Mapping[str, int]
    forms: Mapping[str, int]
    #: Which of the input's groups each usage is from.
    group_of: Mapping[Usage, str]

    @staticmethod
    def of(hits: Mapping[Hashable, Found], groups: Settled, limit: int, seed: int) -> "Sample":
        distinct: dict[str, _ByKey] = {name: {} for name in groups.in_order}
        found, forms = Counter[str](), Counter[str]()
        for key, group_hits in hits.items():
            if (name := groups.names.get(key)) in distinct:
                distinct[name] |= {lot_of(seed, usage): usage for usage in group_hits.usages}
                found[name] += sum(group_hits.forms.values())
                forms.update(group_hits.forms)
        members = {groups.cuts.joined(pool): pool for pool in _pools(distinct, groups.are_ordered)}
        size = _sample_size(list(members.values()), distinct, limit)
        usages: dict[str, list[Usage]] = {}
        group_of: dict[Usage, str] = {}
        for name, pool in members.items():
            by_key = {key: (usage, group) for group in pool for key, usage in distinct[group].items()}
            drawn = dict(by_key[key] for key in sorted(by_key, reverse=True)[:size])
            usages[name] = list(drawn)
            group_of |= drawn
        counts = {name: len(by_key) for name, by_key in distinct.items()}
        return Sample(usages, members, found, counts, dict(forms.most_common()), group_of)

    @property
    def all(self) -> list[Usage]:
        return [usage for usages in self.usages.values() for usage in usages]

    @property
    def frequency(self) -> int:
        return sum(self.found.values())

    @property
    def can_be_compared(self) -> bool:
        return len(self.usages) > 1

    @property
    def kept(self) -> list[str]:
        """The input's groups behind those that are compared."""
        return [group for pool in self.members.values() for group in pool]

    def covered(self, groups: Settled) -> dict[str, list[str]]:
        """For each group that is compared, the input's groups or the dates that its usages cover."""
        dates = {usage: date[0] for usage in self.all if (date := groups.dating.of(usage))}
        outliers = _outliers({usage: date.first[0] for usage, date in dates.items()})
        covered = {}
        for name, usages in self.usages.items():
            typical = [usage for usage in usages if usage not in outliers]
            present = {self.group_of[usage] for usage in typical}
            covered[name] = [group for group in self.members[name] if group in present]
            if groups.cuts.days and (days := [day for usage in typical for day in dates.get(usage, ())]):
                covered[name] = [groups.cuts.span(min(days), max(days))]
        return covered

    def cut_to(self, size: int) -> "Sample":
        """A random part of each group."""
        return replace(self, usages={name: usages[:size] for name, usages in self.usages.items()})

    def only(self, is_kept: Callable[[Usage], bool]) -> "Sample":
        return replace(
            self, usages={name: list(filter(is_kept, usages)) for name, usages in self.usages.items()}
        )


def _outliers(years: Mapping[Usage, int]) -> set[Usage]:
    """The first or last few usages, if the gap to the rest is over a quarter of the time that those span."""
    ascending, outliers = sorted(years, key=years.__getitem__), set()
    for usages in (ascending, ascending[::-1]):
        for count in range(1, min(_MOST_OUTLIERS + 1, len(usages))):
            outer, inner, far_end = (years[usages[at]] for at in (count - 1, count, -1))
            if abs(inner - outer) > max(abs(far_end - inner) / 4, 1):
                outliers.update(usages[:count])
    return outliers


def _pools(distinct: Mapping[str, _ByKey], are_ordered: bool) -> Iterator[list[str]]:
    """A group with enough usages stands alone. In a series, small neighbours are pooled until they have."""
    present = (name for name in distinct if distinct[name])
    for has_enough, names in groupby(present, lambda name: len(distinct[name]) >= LEAST_USAGES):
        pools, waiting = list[list[str]](), list[str]()
        for name in names:
            waiting.append(name)
            if has_enough or (are_ordered and _count(waiting, distinct) >= LEAST_USAGES):
                pools.append(waiting)
                waiting = []
        if pools:
            pools[-1] += waiting
        yield from pools


def _sample_size(pools: Sequence[Sequence[str]], distinct: Mapping[str, _ByKey], limit: int) -> int:
    """The median group's size, so that a few small groups do not limit the rest. Of two, the smaller."""
    if not pools:
        return 0
    unpooled = [pool for pool in pools if len(pool) == 1]
    median = median_low(_count(pool, distinct) for pool in (unpooled if len(unpooled) > 1 else pools))
    return min(median, limit, MAX_USAGES_PER_WORD // len(pools))


def _count(pool: Sequence[str], distinct: Mapping[str, _ByKey]) -> int:
    return len({key for group in pool for key in distinct[group]})
