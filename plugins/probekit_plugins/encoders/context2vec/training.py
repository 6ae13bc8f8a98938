"""Training a small context2vec model by negative sampling, as its authors do."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from probekit import ProbekitError
from probekit.analysis.sampling import lot
from probekit.system import progress
from probekit.text import read_sentences, text_files
from probekit_plugins.encoders.context2vec import model_files
from probekit_plugins.encoders.context2vec.network import SPECIAL_WORDS, UNKNOWN, Network, save
from probekit_plugins.encoders.word_tokens import token_spans

MAX_TOKENS = 50_000_000
_SENTENCE_TOKENS = range(2, 129)
_LEAST_SENTENCES = 40
_HOLD_OUT_ONE_IN, _MOST_HELD_OUT = 20, 2000
_BATCH_TOKENS = 1000
_NEGATIVES, _SHARED_NOISE_WORDS, _NOISE_POWER = 10, 256, 0.75

Batch = list[list[int]]


@dataclass(frozen=True)
class Settings:
    units: int = 64
    epochs: int = 3
    min_count: int = 3
    seed: int = 0
    device: str = "cpu"


@dataclass(frozen=True)
class Scores:
    """The share of held-out gaps whose word is the first guess, and is among the first ten."""

    gaps: int
    model: tuple[float, float]
    unigram: tuple[float, float]


def train(paths: Sequence[Path], out: Path, settings: Settings, encoding: str = "utf-8") -> Scores:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ProbekitError(f"{out} is already there. Choose a new folder with --out.")
    out.absolute().parent.mkdir(parents=True, exist_ok=True)
    sentences = sorted(_read(paths, encoding), key=lambda tokens: lot(settings.seed, *tokens))
    cut = min(len(sentences) // _HOLD_OUT_ONE_IN, _MOST_HELD_OUT)
    counts = Counter(token for tokens in sentences[cut:] for token in tokens)
    words = [word for word, count in counts.most_common() if count >= settings.min_count]
    if len(sentences) < _LEAST_SENTENCES or len(words) < 10:
        raise ProbekitError(
            f"The text has {len(sentences)} distinct sentences, and {len(words)} words that occur "
            f"{settings.min_count} times. Training needs at least {_LEAST_SENTENCES} and 10, and is better "
            "with thousands."
        )
    ids = {word: index for index, word in enumerate(words, len(SPECIAL_WORDS))}
    rows = [[ids.get(token, UNKNOWN) for token in tokens] for tokens in sentences]
    rare = counts.total() - sum(counts[word] for word in words)
    noise = (
        torch.tensor([rare, 0, 0, *(counts[word] for word in words)], device=settings.device) ** _NOISE_POWER
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        network, targets = _fit(rows[cut:], noise, settings)
    scores = _score(network, targets, noise, rows[:cut])
    with tempfile.TemporaryDirectory(prefix=".training-", dir=out.absolute().parent) as scratch:
        (staged := Path(scratch) / "model").mkdir()
        saved = targets.detach().cpu().numpy()
        save(network, saved, model_files.write(staged, [*SPECIAL_WORDS, *words], saved))
        staged.replace(out)
    return scores


def _read(paths: Sequence[Path], encoding: str) -> set[tuple[str, ...]]:
    """Distinct sentences, so that none is on both sides of the held-out test."""
    sentences: set[tuple[str, ...]] = set()
    shared: dict[str, str] = {}
    total = 0
    for _, _, text in read_sentences(text_files(paths)[0], None, encoding):
        tokens = [text[start:end].lower() for start, end in token_spans(text, pretokenised=False)]
        if len(tokens) in _SENTENCE_TOKENS:
            sentences.add(tuple(shared.setdefault(token, token) for token in tokens))
        if (total := total + len(tokens)) > MAX_TOKENS:
            raise ProbekitError(
                f"The text is over this trainer's limit of {MAX_TOKENS:,} tokens. Give it a part."
            )
    return sentences


def _batches(rows: Sequence[list[int]], random: np.random.Generator) -> Iterator[Batch]:
    by_length: dict[int, Batch] = defaultdict(list)
    for index in random.permutation(len(rows)):
        by_length[len(rows[index])].append(rows[index])
    sizes = {length: max(1, _BATCH_TOKENS // length) for length in by_length}
    batches = [same[i : i + sizes[n]] for n, same in by_length.items() for i in range(0, len(same), sizes[n])]
    return (batches[index] for index in random.permutation(len(batches)))


def _contexts(network: Network, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
    """A vector for every position, and the word that stands there."""
    vectors = network(
        batch, [(row, slot, slot + 1) for row, ids in enumerate(batch) for slot in range(len(ids))]
    )
    return vectors, torch.tensor(batch, device=vectors.device).flatten()


def _fit(rows: Sequence[list[int]], noise: torch.Tensor, settings: Settings) -> tuple[Network, torch.Tensor]:
    network = Network(len(noise), settings.units, deep=True).to(settings.device)
    for embedding in network.embeddings.parameters():
        torch.nn.init.normal_(embedding, std=0.1)
    targets = torch.zeros(len(noise), network.width, device=settings.device, requires_grad=True)
    parameters = [*network.parameters(), targets]
    optimiser = torch.optim.Adam(parameters, lr=0.005, fused=True)
    random = np.random.default_rng(settings.seed)
    with progress.task("Training", settings.epochs * sum(map(len, rows))) as advance:
        for batch in (batch for _ in range(settings.epochs) for batch in _batches(rows, random)):
            vectors, words = _contexts(network, batch)
            # One draw of noise words serves the whole batch, weighted to count as ten for each position.
            negatives = functional.embedding(
                torch.multinomial(noise, _SHARED_NOISE_WORDS, replacement=True), targets
            )
            loss = -functional.logsigmoid((vectors * functional.embedding(words, targets)).sum(dim=1)).mean()
            loss = loss - _NEGATIVES * functional.logsigmoid(-vectors @ negatives.T).mean()
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 5)
            optimiser.step()
            advance(len(words))
    return network.eval(), targets


@torch.inference_mode()
def _score(network: Network, targets: torch.Tensor, noise: torch.Tensor, rows: Sequence[list[int]]) -> Scores:
    """Gaps whose word is not in the vocabulary count as misses for both."""
    first = len(SPECIAL_WORDS)
    # Negative sampling learns how much likelier a word is than noise, so the noise's own odds go back in.
    prior = noise[first:].log()
    hits, gaps = torch.zeros(2, 10), 0
    for batch in _batches(rows, np.random.default_rng(0)):
        vectors, words = _contexts(network, batch)
        for guesser, scores in enumerate((vectors @ targets[first:].T + prior, prior[None])):
            hits[guesser] += (scores.topk(10).indices + first == words[:, None]).sum(dim=0).cpu()
        gaps += len(words)
    model, unigram = ((float(hit[0] / gaps), float(hit.sum() / gaps)) for hit in hits)
    return Scores(gaps, model, unigram)
