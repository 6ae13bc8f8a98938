"""Whole words that a masked language model would put in a target's place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

import torch

from probekit import Usage
from probekit.tokens import UNSPACED, word_spans
from probekit_plugins.encoders.huggingface import loading, special_tokens
from probekit_plugins.encoders.huggingface.align import Aligner

_WINDOW_PIECES = 40
_BATCH = 32
_CANDIDATES = 30
_FIRST_PIECES, _SECOND_PIECES = 3, 2
#: A masked model offers whatever fits the gap, so likeness to the target is added to each log-probability
#: (Arefyev et al., 2020).
_LIKENESS = 10.0


@dataclass(frozen=True)
class _Gap:
    before: tuple[int, ...]
    after: tuple[int, ...]
    target: tuple[int, ...]


class Filler:
    def __init__(self, tokenizer: Any, model: Any, lowercase: bool) -> None:
        self._tokenizer, self._model = tokenizer, model
        self._aligner = Aligner(tokenizer, lowercase)
        self._limit = min(_WINDOW_PIECES, loading.usable_length(tokenizer, model) - 1)
        self._embeddings = model.get_input_embeddings().weight
        self._centre = self._embeddings.detach().float().mean(dim=0)
        self._anchor = tokenizer("a", add_special_tokens=False)["input_ids"]
        self._spelled = cache(self._spell)

    @torch.inference_mode()
    def substitutes(self, usages: Sequence[Usage]) -> list[dict[str, float]]:
        """A target of several pieces also gets words of two, which a small vocabulary cannot give in one."""
        gaps = {at: gap for at, gap in enumerate(self._gaps(usages)) if gap}
        mask = self._tokenizer.mask_token_id
        found: list[dict[str, float]] = [{} for _ in usages]
        for at, pieces in zip(gaps, self._best([(gap, (mask,)) for gap in gaps.values()]), strict=True):
            found[at].update(self._words({(piece,): share for piece, share in pieces.items()}))
        long = [at for at, gap in gaps.items() if len(gap.target) > 1]
        starts = [
            (at, piece, share)
            for at, pieces in zip(long, self._best([(gaps[at], (mask, mask)) for at in long]), strict=True)
            for piece, share in islice(pieces.items(), _FIRST_PIECES)
        ]
        endings = self._best([(gaps[at], (piece, mask)) for at, piece, _ in starts])
        for (at, first, share), pieces in zip(starts, endings, strict=True):
            words = self._words({(first, second): share * chance for second, chance in pieces.items()})
            found[at] = dict(islice(words.items(), _SECOND_PIECES)) | found[at]
        return [dict(sorted(weights.items(), key=lambda pair: -pair[1])[:_CANDIDATES]) for weights in found]

    def _gaps(self, usages: Sequence[Usage]) -> Iterator[_Gap | None]:
        for usage, pieces in zip(usages, self._aligner.split([u.text for u in usages]), strict=True):
            target = self._aligner.target(pieces, usage.text, usage.spans[:1])
            ids, places = pieces.window(target, self._limit, False) if target else ((), [])
            gap = _Gap(ids[: places[0]], ids[places[-1] + 1 :], ()) if places else None
            yield gap and replace(gap, target=tuple(ids[place] for place in places))

    def _best(self, filled: Sequence[tuple[_Gap, tuple[int, ...]]]) -> list[dict[int, float]]:
        """For the first mask of each filling, the likeliest pieces with their shares, the best first."""
        order = sorted(range(len(filled)), key=lambda at: len(filled[at][0].before + filled[at][0].after))
        best: list[dict[int, float]] = [{} for _ in filled]
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            logits = self._logits([filled[at] for at in batch])
            top = logits.topk(min(10 * _CANDIDATES, logits.shape[1]))
            for at, values, pieces in zip(batch, top.values, top.indices, strict=True):
                gap, filling = filled[at]
                target = self._embeddings[list(gap.target)].float().mean(dim=0) - self._centre
                likeness = torch.cosine_similarity(self._embeddings[pieces].float() - self._centre, target)
                is_start = filling[0] == self._tokenizer.mask_token_id
                # The target's own pieces would take all the weight, and name no sense.
                is_the_target = torch.isin(pieces, pieces.new_tensor(gap.target)) & (len(filling) == 1)
                scores = (values + _LIKENESS * is_start * likeness).masked_fill(is_the_target, -1e9)
                shares, ranks = scores.softmax(0).topk(min(2 * _CANDIDATES, len(pieces)))
                best[at] = dict(zip(pieces[ranks].tolist(), shares.tolist(), strict=True))
        return best

    def _logits(self, filled: Sequence[tuple[_Gap, tuple[int, ...]]]) -> torch.Tensor:
        rows = [gap.before + filling + gap.after for gap, filling in filled]
        masked = [len(gap.before) + filling.index(self._tokenizer.mask_token_id) for gap, filling in filled]
        width, device = max(map(len, rows)), self._model.device
        pad = special_tokens.pad_id(self._tokenizer, self._model.config)
        ids = torch.tensor([[*row, *[pad] * (width - len(row))] for row in rows], device=device)
        present = torch.tensor([[at < len(row) for at in range(width)] for row in rows], device=device)
        # Scoring the whole vocabulary at every position would cost more than the model itself.
        with self._model.get_output_embeddings().register_forward_pre_hook(
            lambda _, given: given[0][torch.arange(len(rows)), masked]
        ):
            logits = self._model(input_ids=ids, attention_mask=present.long()).logits.float()
        # Some heads use that layer's weights without calling it.
        return logits if logits.ndim == 2 else logits[torch.arange(len(rows)), masked]

    def _words(self, shares: dict[tuple[int, ...], float]) -> dict[str, float]:
        words: dict[str, float] = {}
        for pieces, share in shares.items():
            if word := self._spelled(pieces):
                words[word] = words.get(word, 0) + share
        return words

    def _spell(self, pieces: tuple[int, ...]) -> str | None:
        """The pieces as one word, or None if they continue the word before, or are several, or no letters."""
        if max(pieces) >= len(self._tokenizer) or set(pieces) & set(self._tokenizer.all_special_ids):
            return None
        anchor, whole = (self._tokenizer.decode([*self._anchor, *filling]) for filling in ((), pieces))
        added: str = whole[len(anchor) :]
        word = added.replace(" ", "") if UNSPACED.search(added) else added.strip()
        is_whole = added.startswith(" ") or UNSPACED.match(word)
        return word if is_whole and word[:1].isalpha() and word_spans(word) == [(0, len(word))] else None
