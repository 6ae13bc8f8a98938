"""probekit with a cold cache, beside a one-usage loop, minicons and the matrix-product limit."""

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer, logging

import probekit
from measure import bert_or_its_shape, english_pools, in_a_process, timed
from probekit.analysis.sampling import choose
from probekit.system.devices import processor_has_bfloat16, resolve_devices
from probekit_plugins.encoders.huggingface.packed_pass import Linear

#: BERT base's products for one piece, in and out, for each of 12 layers: 170 MFLOP.
PRODUCTS = ((768, 3 * 768), (768, 768), (768, 3072), (3072, 768))
SAMPLED_USAGES = 256


def run(arguments, scratch):
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    device = resolve_devices(arguments.device)[0]
    corpus, usages = english_pools(arguments.words)
    model = bert_or_its_shape(scratch, usages)
    tokenizer = AutoTokenizer.from_pretrained(model)
    texts = list({usage.text for usage in usages})
    lengths = dict(zip(texts, map(len, tokenizer(texts).input_ids), strict=True))
    per_usage, distinct = sum(lengths[usage.text] for usage in usages), sum(lengths.values())
    print(
        f"{corpus} on {device} ({torch.get_num_threads()} threads): {len(usages):,} usages in "
        f"{len(texts):,} sentences."
    )
    print(
        f"{per_usage:,} pieces by usage and {distinct:,} by sentence, so each is shared "
        f"{per_usage / distinct:.2f} times."
    )

    rows = choose(range(len(usages)), SAMPLED_USAGES * (1 if device == "cpu" else 8), 0)
    sample = [usages[row] for row in rows]
    scale = per_usage / sum(lengths[usage.text] for usage in sample)
    loop_seconds, expected = one_usage_loop(model, tokenizer, sample, device)
    rivals = {"one-usage loop": loop_seconds * scale} | minicons(model, sample, expected, device, scale)
    for name, seconds in rivals.items():
        print(f"{name}: {seconds:,.0f} s, scaled from {len(sample)} usages")

    for precision, tolerance in (("float32", 1e-4), ("bfloat16", 1.0)):
        if precision == "bfloat16" and device == "cpu" and not processor_has_bfloat16():
            print("This processor has no bfloat16 instructions, so that precision is left out.")
            continue
        limits = product_limits(getattr(torch, precision), device)
        seconds, embedding = timed(probekit.embed, usages, f"hf:{model}", device=device, precision=precision)
        gap = np.abs(embedding.vectors[rows] - expected).max()
        assert gap < tolerance, gap
        print(
            f"probekit in {precision}: {seconds:.1f} s, {distinct / seconds:,.0f} pieces/s, largest gap "
            f"{gap:.1e}"
        )
        for name, theirs in rivals.items():
            print(f"  {theirs / seconds:.1f} times {name}")
        for name, limit in limits.items():
            print(f"  {distinct / seconds / limit:.0%} of the limit through {name} ({limit:,.0f} pieces/s)")

    sampled = ["--set", f"experiment.max_words={arguments.words}"] if arguments.words else []
    recipe = [
        "mono-poly.toml",
        "--corpus",
        corpus,
        "--encoder",
        f"hf:{model}",
        "--out",
        scratch / "out",
        *sampled,
    ]
    if corpus == "monopoly:en":
        seconds, megabytes = in_a_process("-m", "probekit", "recipe", *recipe)
        print(f"mono-poly.toml with a warm cache: {seconds:.1f} s and {megabytes:,.0f} MB, report included")


def one_usage_loop(name, tokenizer, usages, device):
    model = AutoModel.from_pretrained(name).to(device)

    @torch.inference_mode()
    def encode(usage):
        batch = tokenizer(usage.text, return_offsets_mapping=True, return_tensors="pt")
        pieces = [
            i
            for i, (a, b) in enumerate(batch.pop("offset_mapping")[0].tolist())
            if a < usage.end and b > usage.start
        ]
        states = model(**batch.to(device), output_hidden_states=True).hidden_states
        return torch.stack(states)[:, 0, pieces].mean(dim=1).cpu().numpy()

    encode(usages[0])
    return timed(lambda: np.array([encode(usage) for usage in usages]))


def minicons(name, usages, expected, device, scale):
    try:
        from minicons.cwe import CWE
    except ImportError:
        print("minicons is not installed, and is left out.")
        return {}
    model = CWE(name, device)

    def encode(size):
        batches = [
            [(u.text, (u.start, u.end)) for u in usages[i : i + size]] for i in range(0, len(usages), size)
        ]
        layers = (model.extract_representation(batch, layer="all") for batch in batches)
        return torch.cat([torch.stack(batch, dim=1) for batch in layers]).cpu().numpy()

    results = {size: timed(encode, size) for size in ((1, 2, 4, 8, 32) if device == "cpu" else (16, 64, 256))}
    best = min(results, key=lambda size: results[size][0])
    # It finds the target by searching for its pieces, so a repeated word can get another occurrence.
    agree = (np.abs(results[best][1] - expected).max(axis=(1, 2)) < 1e-3).mean()
    print(f"minicons agrees with the loop on {agree:.1%} of the usages.")
    assert agree > 0.8
    return {f"minicons at its best batch size ({best})": results[best][0] * scale}


@torch.inference_mode()
def product_limits(dtype, device):
    """Pieces a second if BERT were nothing but its products, at the best of several batch sizes."""
    layers = [torch.nn.Linear(*size, device=device, dtype=dtype) for _ in range(12) for size in PRODUCTS]
    ways = {"PyTorch's default": layers} | (
        {"oneDNN": [Linear(layer) for layer in layers]} if device == "cpu" else {}
    )

    def rate(products, rows):
        inputs = {width: torch.randn(rows, width, device=device, dtype=dtype) for width in (768, 3072)}

        def once():
            for layer, product in zip(layers, products, strict=True):
                result = product(inputs[layer.in_features])
            return float(result[0, 0])

        return rows / min(timed(once)[0] for _ in range(4))

    sizes = (512, 1024) if device == "cpu" else (8192, 65536)
    return {name: max(rate(products, rows) for rows in sizes) for name, products in ways.items()}
