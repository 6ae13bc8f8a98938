"""context2vec's network, and its weights in Chainer's layout."""

from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch
from torch import nn

from probekit import ProbekitError
from probekit.protocols import Array
from probekit.system import is_out_of_memory
from probekit_plugins.encoders.context2vec.model_files import ModelFiles
from probekit_plugins.encoders.networks import drawing

UNKNOWN, START, END = range(3)
SPECIAL_WORDS = ("<UNK>", "<BOS>", "<EOS>")
_DIRECTIONS = ("l2r", "r2l")


class Network(nn.Module):
    def __init__(self, words: int, units: int, deep: bool) -> None:
        super().__init__()
        self.width, self._deep = 2 * units, deep
        self.embeddings = nn.ModuleList(nn.Embedding(words, units) for _ in _DIRECTIONS)
        self.lstms = nn.ModuleList(nn.LSTM(units, self.width, batch_first=True) for _ in _DIRECTIONS)
        if deep:
            sizes = [(2 * self.width, 2 * self.width), (2 * self.width, self.width)]
        else:
            sizes = [(self.width, units)] * 2
        self.heads = nn.ModuleList(nn.Linear(*size) for size in sizes)

    def forward(self, rows: Sequence[Sequence[int]], gaps: Sequence[tuple[int, int, int]]) -> torch.Tensor:
        """A vector for each gap, given as (row, first token, one past the last)."""
        device, longest = next(self.parameters()).device, max(map(len, rows))
        row, first, last = torch.tensor(gaps, device=device).T
        lengths = torch.tensor([len(ids) for ids in rows], device=device)
        readings = ([[START, *ids] for ids in rows], [[END, *reversed(ids)] for ids in rows])
        sides = []
        for embed, lstm, reading, read in zip(
            self.embeddings, self.lstms, readings, (first, lengths[row] - last), strict=True
        ):
            # Padding comes after everything that a gap reads, so it changes nothing.
            padded = torch.tensor(
                [ids + [UNKNOWN] * (longest + 1 - len(ids)) for ids in reading], device=device
            )
            sides.append(lstm(embed(padded[:, : int(read.max()) + 1]))[0][row, read])
        if self._deep:
            return self.heads[1](self.heads[0](torch.cat(sides, dim=1)).relu())
        return torch.cat([head(side) for head, side in zip(self.heads, sides, strict=True)], dim=1)

    def chainer_names(self) -> dict[str, str]:
        """Each saved array's name here. PyTorch's second LSTM bias has none, and stays zero."""
        names: dict[str, str] = {}
        for index, direction in enumerate(_DIRECTIONS):
            head = f"l{index + 3}" if self._deep else f"lp_{direction}"
            names |= {
                f"{direction}_embed/W": f"embeddings.{index}.weight",
                f"{direction}_1/upward/W": f"lstms.{index}.weight_ih_l0",
                f"{direction}_1/upward/b": f"lstms.{index}.bias_ih_l0",
                f"{direction}_1/lateral/W": f"lstms.{index}.weight_hh_l0",
                f"{head}/W": f"heads.{index}.weight",
                f"{head}/b": f"heads.{index}.bias",
            }
        return names


def _gate_rows(count: int) -> Array:
    """Chainer interleaves each unit's candidate, input, forget and output rows. PyTorch stacks the gates."""
    return np.concatenate([np.arange(gate, count, 4) for gate in (1, 2, 0, 3)])


def load(files: ModelFiles, seed: int | None = None) -> tuple[Network, dict[str, int]]:
    """With a seed, the weights are random."""
    vocabulary, draw = files.vocabulary(), drawing(seed)
    try:
        with np.load(files.weights, allow_pickle=False) as saved:
            network = Network(len(vocabulary), saved["l2r_embed/W"].shape[1], files.deep)
            state = {name: torch.zeros_like(value) for name, value in network.state_dict().items()}
            for theirs, ours in network.chainer_names().items():
                array = draw(saved[theirs])
                state[ours] = torch.from_numpy(array[_gate_rows(len(array))] if "lstms" in ours else array)
        network.load_state_dict(state)
    except (OSError, KeyError, ValueError, RuntimeError, BadZipFile, EOFError) as error:
        if is_out_of_memory(error):
            raise
        raise ProbekitError(
            f"{files.weights} is damaged, or does not go with {files.words.name}: {error!s:.200}"
        ) from None
    return network.eval(), {word: index for index, word in enumerate(vocabulary)}


def save(network: Network, targets: Array, path: Path) -> None:
    state = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
    arrays = {"loss_func/W": targets}
    for theirs, ours in network.chainer_names().items():
        array = state[ours] + state[ours.replace("bias_ih", "bias_hh")] if "bias_ih" in ours else state[ours]
        arrays[theirs] = array[np.argsort(_gate_rows(len(array)))] if "lstms" in ours else array
    with path.open("wb") as stream:
        np.savez_compressed(stream, allow_pickle=False, **arrays)
