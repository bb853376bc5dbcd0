"""Tunes the published relevance model by low-rank changes to its layers (LoRA), which are small to ship."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from safetensors.numpy import load_file
from torch.nn import functional

from clairfin.library.comprehension import RELEVANCE
from clairfin.library.pretrained import Pretrained
from training.adapters import Heat

RANK, PASSES, BATCH, STEP, WARM_UP = 6, 2, 8, 1.5e-3, 30
LAYERS, HEADS, WIDTH, EPSILON = 6, 12, 384, 1e-12
MOST_TOKENS = 112
SOFTENED = 0.5
"""The published model is too sure of itself for our questions."""

Pair = tuple[list[int], list[int]]
"""Tokens and their types."""


class _Model:
    def __init__(self, published: Pretrained) -> None:
        stored = load_file(published.files()[1])
        self.fixed = {name.removeprefix("bert."): torch.tensor(each) for name, each in stored.items()}
        self.dense = {
            name.removesuffix(".weight"): (
                each.bfloat16(),
                self.fixed[name.replace("weight", "bias")].bfloat16(),
            )
            for name, each in self.fixed.items()
            if each.ndim == 2 and name.endswith(".weight") and not name.startswith("embeddings")
        }
        self.changes = {}
        for name, (weight, _) in self.dense.items():
            outputs, inputs = weight.shape
            self.changes[f"{name}.up"] = torch.zeros(outputs, RANK, requires_grad=True)
            self.changes[f"{name}.down"] = (torch.randn(RANK, inputs) / inputs**0.5).requires_grad_()

    def _dense(self, states: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = self.dense[name]
        change = functional.linear(states, self.changes[f"{name}.down"])
        return functional.linear(states, weight, bias) + functional.linear(change, self.changes[f"{name}.up"])

    def _normalised(self, states: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = (self.fixed[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states.float(), (WIDTH,), weight, bias, EPSILON)

    def _layer(
        self, states: torch.Tensor, wanted: torch.Tensor, real: torch.Tensor, name: str
    ) -> torch.Tensor:
        query, key, value = (
            self._dense(each, f"{name}.attention.self.{part}").unflatten(2, (HEADS, -1)).transpose(1, 2)
            for each, part in ((wanted, "query"), (states, "key"), (states, "value"))
        )
        heed = (query @ key.transpose(2, 3) / (WIDTH / HEADS) ** 0.5).masked_fill(~real, -1e4).softmax(-1)
        mixed = self._dense((heed @ value).transpose(1, 2).flatten(2), f"{name}.attention.output.dense")
        states = self._normalised(wanted + mixed, f"{name}.attention.output")
        widened = functional.gelu(self._dense(states, f"{name}.intermediate.dense"))
        return self._normalised(states + self._dense(widened, f"{name}.output.dense"), f"{name}.output")

    def logits(self, pairs: Sequence[Pair]) -> torch.Tensor:
        tokens, types = (
            torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, each)), batch_first=True)
            for each in zip(*pairs, strict=True)
        )
        tables = (
            self.fixed[f"embeddings.{name}_embeddings.weight"] for name in ("word", "token_type", "position")
        )
        looked_up = zip(tables, (tokens, types, torch.arange(tokens.shape[1])), strict=True)
        states = self._normalised(sum(table[ids] for table, ids in looked_up), "embeddings")
        with torch.autocast("cpu", torch.bfloat16):
            for layer in range(LAYERS):
                # Only the first token's last state is read.
                wanted = states[:, :1] if layer == LAYERS - 1 else states
                states = self._layer(states, wanted, (tokens > 0)[:, None, None], f"encoder.layer.{layer}")
            return self._dense(self._dense(states[:, 0], "pooler.dense").tanh(), "classifier")[:, 0].float()


def tuned(taught: Sequence[Heat], unseen: Sequence[Heat]) -> tuple[dict[str, np.ndarray], list[list[float]]]:
    """The changes, and the tuned model's opinions on the heats that it did not see."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = _Model(published := Pretrained(*RELEVANCE))
    pairs = {
        id(heat): [_cut(published.pair(heat.asked, each)) for each in heat.shown]
        for heat in (*taught, *unseen)
    }

    def opinions(heats: Sequence[Heat]) -> Sequence[torch.Tensor]:
        every = [pair for heat in heats for pair in pairs[id(heat)]]
        # Texts of like length go together, so that little is spent on padding.
        order = torch.tensor([len(tokens) for tokens, _ in every]).argsort()
        logits = torch.cat([model.logits([every[at] for at in part]) for part in order.chunk(3)])
        return logits[order.argsort()].split([len(heat.shown) for heat in heats])

    shuffled = [each for seed in range(PASSES) for each in Random(seed).sample(list(taught), len(taught))]
    optimiser = torch.optim.AdamW(model.changes.values(), fused=True)
    for start in range(0, len(shuffled), BATCH):
        batch = shuffled[start : start + BATCH]
        optimiser.param_groups[0]["lr"] = STEP * min((start / BATCH + 1) / WARM_UP, 1 - start / len(shuffled))
        (sum(map(_loss, batch, opinions(batch))) / BATCH).backward()
        torch.nn.utils.clip_grad_norm_(model.changes.values(), 1)
        optimiser.step()
        optimiser.zero_grad()
    with torch.no_grad():
        batches = (unseen[start : start + BATCH] for start in range(0, len(unseen), BATCH))
        found = [each.tolist() for batch in batches for each in opinions(batch)]
    return {name: each.detach().half().numpy() for name, each in model.changes.items()}, found


def _cut(pair: Pair) -> Pair:
    return pair[0][:MOST_TOKENS], pair[1][:MOST_TOKENS]


def _loss(heat: Heat, opinions: torch.Tensor) -> torch.Tensor:
    scores = functional.pad(SOFTENED * opinions, (0, 1))
    return scores.logsumexp(0) - scores[torch.tensor(heat.winners)].logsumexp(0)
