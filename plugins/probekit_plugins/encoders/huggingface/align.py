"""Which of a text's pieces are the target's, and which window of a long text to keep."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

Span = tuple[int, int]


@dataclass(frozen=True)
class Pieces:
    """A text's piece ids with their offsets, and the special tokens that stand before and after them."""

    opening: tuple[int, ...]
    ids: tuple[int, ...]
    closing: tuple[int, ...]
    spans: Sequence[Span]

    @property
    def length(self) -> int:
        return len(self.opening) + len(self.ids) + len(self.closing)

    def window(self, target: Sequence[int], limit: int, left_only: bool) -> tuple[tuple[int, ...], list[int]]:
        """The model's input, and the target's positions in it, which are none if the target cannot fit."""
        room = limit - len(self.opening) - len(self.closing)
        spare = room - (target[-1] + 1 - target[0])
        if spare < 0:
            return (), []
        first = max(0, min(target[0] - (spare if left_only else spare // 2), len(self.ids) - room))
        positions = [piece - first + len(self.opening) for piece in target]
        return self.opening + self.ids[first : first + room] + self.closing, positions


class Aligner:
    def __init__(self, tokenizer: Any, lowercase: bool, opening: tuple[int, ...] | None = None) -> None:
        """`opening` replaces the special tokens that the tokenizer puts before a text."""
        self._opening = opening
        self._tokenizer = tokenizer
        self._lowercase = lowercase
        self._blank: dict[int, bool] = {}

    def split(self, texts: Sequence[str]) -> list[Pieces]:
        return list(self.each(texts))

    def each(self, texts: Sequence[str]) -> Iterator[Pieces]:
        """One at a time, since the offsets of many texts at once keep the garbage collector busy."""
        cased = [_lower(text) for text in texts] if self._lowercase else list(texts)
        if type(self._tokenizer).__name__.startswith("ByT5"):
            yield from map(self._by_bytes, cased)
            return
        for text, (ids, is_special, offsets) in zip(cased, self._tokenised(cased), strict=True):
            first, last = (
                (is_special.index(0), len(ids) - is_special[::-1].index(0)) if 0 in is_special else (0, 0)
            )
            spans = self._recover_spans(text) if offsets is None else offsets[first:last]
            opening = tuple(ids[:first]) if self._opening is None else self._opening
            yield Pieces(opening, tuple(ids[first:last]), tuple(ids[last:]), spans)

    def _tokenised(self, texts: list[str]) -> Iterable[tuple[list[int], list[int], list[Span] | None]]:
        tokenizer = self._tokenizer
        # transformers spends as long on copying its backend's output as the backend does on the text.
        is_plain = tokenizer.is_fast and all(
            getattr(type(tokenizer), name).__module__.startswith("transformers.tokenization_utils")
            for name in ("__call__", "_encode_plus")
        )
        # Even then, this call sets the backend up.
        batch = tokenizer(
            texts[:1] if is_plain else texts,
            truncation=False,
            padding=False,
            verbose=False,
            return_special_tokens_mask=True,
            return_attention_mask=False,
            return_token_type_ids=False,
            return_offsets_mapping=tokenizer.is_fast,
        )
        if is_plain:
            encodings = tokenizer.backend_tokenizer.encode_batch(texts)
            return ((encoding.ids, encoding.special_tokens_mask, encoding.offsets) for encoding in encodings)
        offsets = batch.get("offset_mapping", [None] * len(texts))
        return zip(batch["input_ids"], batch["special_tokens_mask"], offsets, strict=True)

    def target(self, pieces: Pieces, text: str, spans: Sequence[Span]) -> list[int]:
        """The pieces that overlap the spans, leaving out white space on either side."""
        found: set[int] = set()
        for start, end in spans:
            start, end = end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
            found.update([i for i, (a, b) in enumerate(pieces.spans) if start < b and a < end and a < b])
        return [index for index in sorted(found) if not self._is_blank(pieces.ids[index])]

    def marked(
        self, text: str, spans: Sequence[Span], marks: Sequence[str]
    ) -> tuple[Pieces, list[int], list[int]]:
        """The pieces with marks round each span, the target's among them, and those with the marks'."""
        parts: list[str] = []
        end = 0
        for start, stop in spans:
            # The space before a word is the word's own, and not a piece before the mark.
            start = end + len(text[end:start].rstrip())
            parts, end = [*parts, text[end:start], marks[0], text[start:stop], marks[1]], stop
        # Each part is tokenised alone, as XL-LEXEME's own library does.
        split = self.split([part.lstrip() if self._adds_a_space else part for part in (*parts, text[end:])])
        for at in range(1, len(parts), 2):
            split[at] = replace(
                split[at], ids=tuple(self._tokenizer(parts[at], add_special_tokens=False)["input_ids"])
            )
        part_of = [at for at, part in enumerate(split) for _ in part.ids]
        frame = self.split(["a"])[0]
        pieces = replace(frame, ids=tuple(piece for part in split for piece in part.ids), spans=())
        target = [
            at for at, part in enumerate(part_of) if part % 4 == 2 and not self._is_blank(pieces.ids[at])
        ]
        return pieces, target, [at for at, part in enumerate(part_of) if part % 4]

    @cached_property
    def _adds_a_space(self) -> bool:
        """Whether it cuts a text's first word as if a space came before it, as SentencePiece does."""
        once, twice = self.split(["a", "a a"])
        return twice.ids == once.ids * 2

    def _by_bytes(self, text: str) -> Pieces:
        """ByT5's pieces are the text's UTF-8 bytes, several of which may be one character."""
        data = text.encode()
        ids = self._tokenizer.convert_tokens_to_ids([chr(byte) for byte in data])
        spans = [(at, at + 1) for at, character in enumerate(text) for _ in character.encode()]
        return Pieces((), tuple(ids), (self._tokenizer.eos_token_id,), spans)

    def _is_blank(self, piece: int) -> bool:
        # By its text and not its offsets: a lone "▁" is given those of the character after it.
        if piece not in self._blank:
            token = self._tokenizer.convert_ids_to_tokens(piece)
            surface = self._tokenizer.convert_tokens_to_string([token])
            self._blank[piece] = surface.isspace() or not token.strip("▁ ")
        return self._blank[piece]

    def _recover_spans(self, text: str) -> list[Span]:
        """Offsets for a tokenizer that gives none, by lining its pieces up with the text letter by letter."""
        source = [(letter, index) for index, character in enumerate(text) for letter in _letters(character)]
        tokens = self._tokenizer.tokenize(text)
        produced = [(letter, index) for index, token in enumerate(tokens) for letter in self._surface(token)]
        covered: list[list[int]] = [[] for _ in tokens]
        ours, theirs = ("".join(letter for letter, _ in side) for side in (source, produced))
        edits = (
            [("equal", 0, len(ours), 0, len(ours))]
            if ours == theirs
            else SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        )
        for _, a, b, c, d in edits:
            for step, (_, token) in enumerate(produced[c:d]):
                letters = [source[a + step]] if b - a == d - c else source[a:b]
                covered[token] += [index for _, index in letters]
        return [(min(indices), max(indices) + 1) if indices else (0, 0) for indices in covered]

    def _surface(self, token: str) -> str:
        bare = token.removeprefix("##").removesuffix("</w>").removesuffix("@@").replace("▁", "")
        return "\ufffd" if token == self._tokenizer.unk_token else _letters(bare)


def _letters(text: str) -> str:
    """What survives any tokenizer's normalising: no case, accents, white space or invisible characters."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(
        c for c in decomposed if unicodedata.category(c)[0] not in "ZC" and not unicodedata.combining(c)
    )


def _lower(text: str) -> str:
    # "İ" is the one letter whose lower case is longer, which would shift the offsets.
    return text.replace("İ", "I").lower()
