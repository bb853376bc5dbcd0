"""How each shipped model is fitted, and how it is stored."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from clairfin.ranking.models import Model
from training import boosting, networks
from training.losses import Contest


@dataclass(frozen=True)
class Recipe:
    networks: int
    passes: int
    trees: int = 0
    alone: bool = False


RECIPES = {
    "figures": Recipe(networks=1, passes=8, trees=300),
    "sentences": Recipe(networks=3, passes=12, trees=200),
    "quotations": Recipe(networks=3, passes=10, trees=250, alone=True),
    "readings": Recipe(networks=6, passes=12),
    "answers": Recipe(networks=3, passes=12, alone=True),
}


def fit(contests: Sequence[Contest], recipe: Recipe) -> Model:
    encoding = networks.encoding_of(contests)
    network = networks.fit(contests, encoding, recipe.networks, recipe.passes, recipe.alone)
    trees = boosting.fit(contests, recipe.trees, recipe.alone) if recipe.trees else None
    return Model(contests[0].table.names, encoding, network, trees)


def save(model: Model, path: Path) -> None:
    parts = (asdict(part) for part in (model.encoding, model.network, model.trees) if part)
    np.savez_compressed(
        path, names=model.names, **{name: array for part in parts for name, array in part.items()}
    )
