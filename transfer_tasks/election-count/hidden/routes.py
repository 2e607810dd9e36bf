# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""A long route with one paper in most boxes, on which very many borders are equally good."""

from hall import NAMES

IVY, BO = NAMES[:2]


def postal_ends(middle, boxes, size):
    """A box of evenly split postal votes at each end."""
    return {
        "a": NAMES[2:4] * (size // 2),
        **{f"s{n:05}": middle(n) for n in range(boxes)},
        "z": NAMES[2:4] * (size // 2),
    }


def barracks(boxes):
    """In the middle of one party's stronghold is a single box that outvotes it for the other."""
    return postal_ends(lambda n: [BO] * (boxes + 1) if n == boxes // 2 else [IVY], boxes, boxes * 3 // 5)
