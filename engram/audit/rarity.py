"""How much a shared feature proves, from a frozen table of how common it is in ordinary code.

analysis/audit_study/rarity_table.py makes the table, and must run again whenever a feature changes.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engram.audit.features import Features, Hashes

TABLE = Path(__file__).with_name("rarity.npz")
TABLE_FORMAT = 1
RARE_BITS = 12  # a feature in fewer than one passage in 2**12 is not listed, and has full weight
COMMON_BITS = 3
LEAST_WEIGHT = 0.03
VIEW_WEIGHTS = np.array([0.5, 1.0, 1.0, 1.5, 0.5], np.float32)


def table_keys(hashes: Hashes) -> NDArray[np.uint32]:
    return (hashes >> np.uint64(32)).astype(np.uint32)


@cache
def _table() -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    with np.load(TABLE) as stored:
        share = (stored["bits"].astype(np.float32) - COMMON_BITS) / (RARE_BITS - COMMON_BITS)
        return stored["keys"], np.clip(share, LEAST_WEIGHT, 1)


@cache
def textbook_runs() -> Hashes:
    """Sorted."""
    with np.load(TABLE) as stored:
        return np.asarray(stored["textbook"])


def weigh(features: Features) -> NDArray[np.float32]:
    keys, rarities = _table()
    wanted = table_keys(features.hashes)
    order = np.argsort(wanted)  # a search in order stays in the cache
    rows = np.empty_like(order)
    rows[order] = np.minimum(np.searchsorted(keys, wanted[order]), len(keys) - 1)
    weights: NDArray[np.float32] = np.where(keys[rows] == wanted, rarities[rows], np.float32(1))
    return weights * VIEW_WEIGHTS[features.views]
