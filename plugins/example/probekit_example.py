"""An encoder for probekit: the sentence embedding of the words round the target."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import probekit

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass
class WindowEncoder:
    """MiniLM's sentence embedding of a window of words round the target."""

    window: int = probekit.option(4, "Words on each side of the target.", ge=0, le=50)

    languages = ("en",)
    loaded = None

    def layers(self) -> Sequence[int]:
        return [6]

    def fingerprint(self) -> str:
        return f"{MODEL}, version 1"

    def encode(self, usages: Sequence[probekit.Usage], runtime: "probekit.Runtime") -> Any:
        import torch
        from transformers import AutoModel, AutoTokenizer

        if not self.loaded:
            model = AutoModel.from_pretrained(MODEL, dtype=runtime.precision).to(runtime.device)
            self.loaded = AutoTokenizer.from_pretrained(MODEL), model
        tokenizer, model = self.loaded
        windows = []
        for usage in usages:
            before, after = usage.text[: usage.start].split(), usage.text[usage.end :].split()
            windows.append(
                " ".join([*before[max(len(before) - self.window, 0) :], usage.form, *after[: self.window]])
            )
        batch = tokenizer(windows, padding=True, truncation=True, return_tensors="pt").to(runtime.device)
        with torch.inference_mode():
            states, mask = model(**batch).last_hidden_state.float(), batch["attention_mask"][..., None]
        return ((states * mask).sum(1) / mask.sum(1))[:, None].cpu().numpy()


@probekit.hookimpl
def probekit_components() -> list[probekit.Component]:
    return [probekit.Component("encoder", "minilm-window", WindowEncoder)]
