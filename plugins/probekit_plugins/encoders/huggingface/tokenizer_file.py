"""Checking a tokenizer against its own vocabulary and `tokenizer.json`.

transformers 5 takes the vocabulary from the files, and builds the rest anew from the class that the model
names. Where a file holds another kind of tokenizer, the text is then cut into the wrong pieces.
"""

import copy
from typing import Any

import transformers
from tokenizers import Tokenizer, normalizers, pre_tokenizers

from probekit.system.files import digest, remembered_answer
from probekit_plugins.encoders.huggingface.model_files import Model

_PROBES = (
    "The old bank's mortgages, 1,250 in all, weren't repaid.",
    "Über die Brücke à côté du café. Η τράπεζα. Берег реки.",
    "我去银行，然后回家。Ｎｏ．１",
)


def is_sound(rebuilt: Any, files: Model, strip_accents: bool | None) -> bool:
    """The answer is kept, since reading a multilingual `tokenizer.json` again takes a second."""
    question = digest("is sound", transformers.__version__, files.digests(), strip_accents)
    return remembered_answer(question, lambda: not (loses_case(rebuilt, files) or corrected(rebuilt, files)))


def loses_case(rebuilt: Any, files: Model) -> bool:
    """Whether it lower-cases only by its class's default, though its vocabulary has words in both cases."""
    if "do_lower_case" in files.tokenizer_config or not getattr(rebuilt, "do_lower_case", False):
        return False
    if (path := files.tokenizer / "tokenizer.json").is_file():
        normalizer = Tokenizer.from_file(str(path)).normalizer
        return not normalizer or normalizer.normalize_str("A") == "A"
    vocabulary = rebuilt.get_vocab()
    return any(
        token.isalpha() and token != token.lower() and token.lower() in vocabulary for token in vocabulary
    )


def corrected(rebuilt: Any, files: Model) -> Any | None:
    """The file's own tokenizer, if `rebuilt` cuts a probe in another way."""
    path = files.tokenizer / "tokenizer.json"
    if not path.is_file() or not rebuilt.is_fast or files.runs_own_code:
        return None
    saved = Tokenizer.from_file(str(path))
    saved.no_padding()
    saved.no_truncation()
    _apply_settings(saved, rebuilt, files.tokenizer_config)
    found = rebuilt(list(_PROBES), add_special_tokens=False, verbose=False)["input_ids"]
    if found == [encoding.ids for encoding in saved.encode_batch(list(_PROBES), add_special_tokens=False)]:
        return None
    if saved.post_processor is None:
        saved.post_processor = copy.deepcopy(rebuilt.backend_tokenizer.post_processor)
    known = {role: token for role, token in rebuilt.special_tokens_map.items() if token in saved.get_vocab()}
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=saved, model_max_length=rebuilt.model_max_length, **known
    )


def _apply_settings(saved: Tokenizer, rebuilt: Any, config: dict[str, Any]) -> None:
    """tokenizer_config.json and the user may overrule the file on letter case, accents and a first space."""
    normalizer = rebuilt.backend_tokenizer.normalizer
    if all(isinstance(candidate, normalizers.BertNormalizer) for candidate in (saved.normalizer, normalizer)):
        saved.normalizer = normalizer
    if isinstance(saved.pre_tokenizer, pre_tokenizers.ByteLevel) and config.get("add_prefix_space"):
        saved.pre_tokenizer.add_prefix_space = True
