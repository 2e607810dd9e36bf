import dataclasses
import enum

from fastapi import FastAPI, encoders
from fastapi.encoders import jsonable_encoder
from fastapi.testclient import TestClient


def test_subclasses_and_containers():
    class Money:
        cents = 5

    class Euro(Money):
        pass

    encoders.register_encoder(Money, lambda money: f"{money.cents}c")
    app = FastAPI()
    app.get("/")(lambda: {"prices": [Money(), Euro()], "count": 2})
    assert TestClient(app).get("/").json() == {"prices": ["5c", "5c"], "count": 2}


def test_it_beats_built_in_rules():
    @dataclasses.dataclass
    class Point:
        x: int

    class Colour(enum.Enum):
        RED = 1

    class Secret(str):
        pass

    for kind in (Point, Colour, Secret):
        encoders.register_encoder(kind, lambda value: "mine")
    assert jsonable_encoder([Point(1), Colour.RED, Secret("s"), "s"]) == ["mine", "mine", "mine", "s"]


def test_the_nearest_type_wins_in_any_order():
    for step in (1, -1):
        base = type("Base", (), {})
        middle = type("Middle", (base,), {})
        leaf = type("Leaf", (middle,), {})
        for kind in (base, middle)[::step]:
            encoders.register_encoder(kind, lambda value, name=kind.__name__: name)
        assert jsonable_encoder([base(), leaf()]) == ["Base", "Middle"]


def test_replacing_and_custom_encoder():
    class Thing:
        pass

    encoders.register_encoder(Thing, lambda value: 1)
    assert jsonable_encoder(Thing()) == 1
    encoders.register_encoder(Thing, lambda value: 2)
    assert jsonable_encoder(Thing()) == 2
    assert jsonable_encoder([Thing()], custom_encoder={Thing: lambda value: 3}) == [3]
