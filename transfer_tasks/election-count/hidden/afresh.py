# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Each kind of change given afresh, to papers and a set of withdrawn names that it alters in place."""


def amend(held, _withdrawn, listed):
    for key, paper in listed.items():
        if paper is None:
            held.pop(key, None)
        else:
            held[key] = paper


def load(held, withdrawn, boxes, listed):
    amend(held, withdrawn, {key: None for key in held if key[0] in boxes} | listed)


def pull(held, withdrawn, before, after):
    amend(held, withdrawn, {key: after.get(key) for key, _ in before.items() ^ after.items()})


def rule(held, _withdrawn, key, ranking):
    if ranking in held.get(key, ()):
        held[key] = (ranking,)


def uphold(held, withdrawn, findings, base):
    if all(held.get(key) in (base.get(key), paper) for key, paper in findings.items()):
        amend(held, withdrawn, findings)


def withdraw(_held, withdrawn, name, draw):
    if set(draw) - withdrawn != {name}:
        withdrawn.add(name)


def reinstate(_held, withdrawn, name):
    withdrawn.discard(name)
