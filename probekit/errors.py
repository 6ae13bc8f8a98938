"""The errors that probekit and its plugins raise on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class ProbekitError(Exception):
    """A fault that the user can mend. The message names the cause and the cure."""


class Unavailable(ProbekitError):
    """A corpus, model or lexicon cannot be had or cannot serve. An optional one is skipped."""


class NotDownloaded(Unavailable):
    """A model is not on this machine yet, and would download on first use."""


class ProbekitWarning(UserWarning):
    """Something that the user should hear of while there is still time to stop."""


class Undefined(Exception):
    """A value does not exist for these usages. It is left empty, with this message as the reason."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or else all of them."""
    by_lower = {candidate.lower(): candidate for candidate in sorted(valid)}
    if near := get_close_matches(name.lower(), by_lower):
        # Swapped letters are the commonest slip, and the one that difflib rates worst.
        swapped = [candidate for candidate in near if sorted(candidate) == sorted(name.lower())]
        return f"Did you mean '{by_lower[(swapped or near)[0]]}'?"
    return f"Choose from: {', '.join(by_lower.values())}." if by_lower else "There are none to choose from."


def require_extra(extra: str, needed_for: str, *packages: str) -> None:
    """Raises `Unavailable` unless the packages of one of probekit's extras are installed."""
    if not all(find_spec(package.replace("-", "_")) for package in packages):
        raise Unavailable(
            f"{needed_for} needs probekit's extra '{extra}'. Run: pip install {' '.join(packages)}"
        )
