"""Keeping track of a page's technical terms, so that each is defined where it first appears."""

import re
from collections.abc import Iterable, Iterator, Sequence

from probekit.present.glossary import TERMS
from probekit.results import Term


class Terms:
    def __init__(self, result_terms: Sequence[Term]) -> None:
        self._terms = list({term.name: term for term in (*TERMS, *result_terms)}.values())
        self._by_column = {column: term for term in self._terms for column in term.columns}
        spelled = (f"(?P<t{at}>{term.pattern})" for at, term in enumerate(self._terms) if term.pattern)
        self._pattern = re.compile(rf"(?<![\w.-])(?:{'|'.join(spelled)})(?![\w-])", re.IGNORECASE)
        self._met: dict[Term, None] = {}
        self._defined = 0

    def marked(self, text: str) -> Iterator[tuple[str, Term | None]]:
        """The text in pieces. A piece that is this text's first use of a term comes with that term."""
        reached, seen = 0, set()
        for match in self._pattern.finditer(text):
            if (term := self._terms[int(str(match.lastgroup)[1:])]) not in seen:
                seen.add(term)
                self._met[term] = None
                yield text[reached : match.start()], None
                yield match[0], term
                reached = match.end()
        yield text[reached:], None

    def meet(self, texts: Iterable[str]) -> None:
        """For text that cannot hold a link, such as a figure's labels."""
        for text in texts:
            list(self.marked(text))

    def of_column(self, column: object) -> Term | None:
        name = str(column)
        term = self._by_column.get(name) or next((term for _, term in self.marked(name) if term), None)
        self._met |= {term: None} if term else {}
        return term

    def undefined(self) -> list[Term]:
        """The terms met since the last call."""
        new, self._defined = list(self._met)[self._defined :], len(self._met)
        return new

    def anchor(self, term: Term) -> str:
        return f"term-{self._terms.index(term)}"
