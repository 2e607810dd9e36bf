# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Seeded sequences of changes and questions in the contest `ward`."""

from hall import random_paper

BOXES = ("pier", "quay", "dock")


def some_papers(dice, hall, doubt, amending):
    return {
        box: {
            serial: "!" if amending and dice.random() < 0.2 else random_paper(dice, hall.ward.draw, doubt)
            for serial in dice.sample(range(1, 13), dice.randint(1, 2) if amending else dice.randint(0, 10))
        }
        for box in dice.sample(BOXES, dice.randint(1, 2))
    }


def correction(dice, hall, doubt=0.0, court=None):
    option, doubtful = f"--in {court}" if court else "", list(hall.ward.state(court=court).doubtful())
    if len(doubtful) > dice.randint(1, 4):
        return "rule ward {} {} {} {}".format(*dice.choice(doubtful), dice.randint(1, 2), option).strip()
    if dice.random() < 0.2:
        return hall.load(option, **some_papers(dice, hall, doubt / 3, amending=False))
    return hall.amend(option, **some_papers(dice, hall, doubt, amending=True))


def official_change(dice, hall, doubt=0.0):
    roll = dice.random()
    if roll < 0.08:
        return f"declare ward r{hall.ward.now.revision}-{dice.randrange(10**6)}"
    if roll < 0.2:
        return f"{dice.choice(['withdraw', 'reinstate', 'reinstate'])} ward {dice.choice(hall.ward.draw[:2])}"
    return correction(dice, hall, doubt)


def somewhen(dice, hall):
    ward = hall.ward
    options = [
        f" --at {dice.randint(0, ward.now.revision)}",
        *(f" --at {name}" for name in list(ward.labels)[-2:]),
    ]
    return dice.choice(["", *options, *(f" --in {name}" for name in ward.courts)])


def looking(dice, hall, *more):
    box = dice.choice(BOXES)
    others = ["boxes ward", f"papers ward {box}", f"share ward {box}", f"trace ward {box} 3", *more]
    return "count ward", f"count ward{somewhen(dice, hall)}", dice.choice(others) + somewhen(dice, hall)


def court_business(dice, hall, doubt):
    name = dice.choice(["smith", "jones"])
    if name not in hall.ward.courts:
        return f"petition ward {name} --at {dice.choice(sorted(hall.ward.kept)[-3:])}"
    verb = dice.choice(["uphold", "uphold", "dismiss", *[None] * 5])
    return f"{verb} ward {name}" if verb else correction(dice, hall, doubt, name)
