"""Make the audit's frozen table of how common each feature is.

    python -m analysis.audit_study.rarity_table FOLDER...

Each folder is one kind of code, such as a language's standard library, and is sampled. A feature is as common
as it is in the kind where it is commonest. The table holds hashes and counts, and none of the code.
"""

import random
import sys
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from engram.audit.blocks import find_code, suffix_of
from engram.audit.features import RENAMED_RUN, Hashes
from engram.audit.languages import GRAMMARS
from engram.audit.prints import WINDOW_TOKENS, read_blocks
from engram.audit.rarity import COMMON_BITS, RARE_BITS, TABLE, TABLE_FORMAT, table_keys

IDIOM = Path(__file__).with_name("idiom.md")
TEXTBOOK = IDIOM.with_name("textbook.md")
LEAST_KINDS = 6  # of token in a textbook run; a duller one could stand anywhere
IDIOM_BITS = COMMON_BITS + 1
SAMPLE_PASSAGES = 7000
PASSAGES_PER_FILE = 16
LEAST_FILES = 3  # so that one author's habit is not taken for idiom

Keys = NDArray[np.uint32]


def passages(path: Path) -> list[Keys]:
    """The distinct features of each stretch of a file."""
    tokens, found = read_blocks(find_code(path.name, path.read_text(errors="replace")[:20_000]).blocks)
    cuts = np.searchsorted(found.offsets, tokens.all_offsets[WINDOW_TOKENS::WINDOW_TOKENS])
    return [np.unique(keys) for keys in np.split(table_keys(found.hashes), cuts) if len(keys)]


def commonness(folder: Path) -> tuple[Keys, NDArray[np.float64]]:
    paths = sorted(path for path in folder.rglob("*") if suffix_of(path.name) in GRAMMARS and path.is_file())
    chance = random.Random(0)
    chance.shuffle(paths)
    by_passage: list[Keys] = []
    by_file = []
    for path in paths:
        found = passages(path)
        if found := chance.sample(found, min(len(found), PASSAGES_PER_FILE)):
            by_passage += found
            by_file.append(np.unique(np.concatenate(found)))
        if len(by_passage) >= SAMPLE_PASSAGES:
            break
    print(f"{folder}: {len(by_file):,} files, {len(by_passage):,} passages")
    keys, counts = np.unique(np.concatenate(by_passage), return_counts=True)
    _, files = np.unique(np.concatenate(by_file), return_counts=True)
    # One less than was seen, since a feature that made it into a small sample was lucky.
    share = (np.minimum(counts, 2 * files) - 1) / len(by_passage)
    return keys[files >= LEAST_FILES], -np.log2(share[files >= LEAST_FILES])


def textbook_runs() -> Hashes:
    tokens, _ = read_blocks(find_code(TEXTBOOK.name, TEXTBOOK.read_text()).blocks)
    kinds = [len(set(run)) for run in sliding_window_view(tokens.kinds, RENAMED_RUN)]
    return np.unique(tokens.renamed_runs()[np.array(kinds) >= LEAST_KINDS])


def main(folders: list[Path]) -> None:
    idiom = np.unique(table_keys(read_blocks(find_code(IDIOM.name, IDIOM.read_text()).blocks)[1].hashes))
    kinds = [*map(commonness, folders), (idiom, np.full(len(idiom), float(IDIOM_BITS)))]
    keys, bits = np.concatenate([keys for keys, _ in kinds]), np.concatenate([bits for _, bits in kinds])
    order = np.argsort(bits)
    keys, commonest = np.unique(keys[order], return_index=True)
    bits = np.round(bits[order][commonest])
    listed = bits < RARE_BITS
    np.savez_compressed(
        TABLE,
        format=TABLE_FORMAT,
        keys=keys[listed],
        bits=bits[listed].astype(np.uint8),
        textbook=textbook_runs(),
    )
    print(f"{TABLE}: {listed.sum():,} features")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
