"""Reading the usual part-of-speech tags as WordNet's."""

_PREFIXES = {
    "adj": "a", "adv": "r", "jj": "a", "rb": "r", "noun": "n", "nn": "n", "verb": "v", "vb": "v",
}  # fmt: skip


def wordnet_pos(tag: str) -> str:
    """`n`, `v`, `a` or `r` for WordNet's, Penn's and Universal tags. Any other tag is only lower-cased."""
    lower = tag.lower()
    if lower in ("s", "j"):
        return "a"
    return next((pos for prefix, pos in _PREFIXES.items() if lower.startswith(prefix)), lower)
