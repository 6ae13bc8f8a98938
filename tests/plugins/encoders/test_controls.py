"""random: and static:."""

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel

import probekit
import tiny_models
from probekit import Runtime, Unavailable
from support import Oracle, marked, plain_loop

USAGES = [
    marked("the «bank» of the river"),
    marked("old money on the «bank»"),
    marked("the «banks» of a river"),
]


def test_random_weights_are_those_of_an_untrained_model_and_leave_the_caller_s_seed(tiny_bert, tmp_path):
    torch.manual_seed(7)
    tiny_models.wordpiece(tmp_path)
    AutoModel.from_config(AutoConfig.from_pretrained(tiny_bert)).save_pretrained(tmp_path)
    state = torch.get_rng_state()
    found = probekit.embed(USAGES, {"name": f"random:hf:{tiny_bert}", "seed": 7}).vectors
    assert (torch.get_rng_state() == state).all()
    np.testing.assert_allclose(found, plain_loop(tmp_path, USAGES), atol=1e-4)
    for other in (f"hf:{tiny_bert}", {"name": f"random:hf:{tiny_bert}", "seed": 8}):
        assert not np.allclose(probekit.embed(USAGES, other).vectors, found, atol=0.1)


@pytest.mark.parametrize("name", ["elmo", "context2vec", "in-memory"])
def test_every_built_in_network_has_a_random_twin(tmp_path, tiny_bert, name):
    if name == "in-memory":
        model, tokenizer = tiny_models.loaded(tiny_bert)
        trained = probekit.build("encoder", name, model=model, tokenizer=tokenizer)
    else:
        trained = probekit.build("encoder", f"{name}:{getattr(tiny_models, name)(tmp_path / name)}")
    twins = [probekit.build("encoder", "random", encoder=trained, seed=1) for _ in range(2)]
    first, second, own = (named.component.encode(USAGES, Runtime()).vectors for named in (*twins, trained))
    assert (first == second).all() and first.shape == own.shape and not np.allclose(first, own, atol=0.01)


def test_a_static_vector_is_that_of_the_form_alone(tiny_bert):
    found = probekit.embed(USAGES, f"static:hf:{tiny_bert}").vectors
    np.testing.assert_allclose(
        found, plain_loop(tiny_bert, [marked(f"«{u.form}»") for u in USAGES]), atol=1e-4
    )
    assert (found[0] == found[1]).all()


def test_an_encoder_that_cannot_be_untrained_says_so():
    with pytest.raises(Unavailable, match="cannot draw its weights"):
        probekit.embed(USAGES, {"name": "random", "encoder": Oracle()})
