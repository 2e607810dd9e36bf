import pytest
from fastapi import APIRouter, Depends, FastAPI
from fastapi.testclient import TestClient


def user():
    return "user"


def store():
    return "store"


def application():
    router = APIRouter()
    router.get("/")(lambda who=Depends(user), where=Depends(store): [who, where])
    app = FastAPI()
    app.include_router(router)
    return app, lambda: TestClient(app).get("/").json()


def test_nesting():
    app, get = application()
    with app.override_dependencies({user: lambda: "outer", store: lambda: "fake"}):
        with app.override_dependencies({user: lambda: "inner"}):
            assert get() == ["inner", "fake"]
        assert get() == ["outer", "fake"]
    assert get() == ["user", "store"]
    assert app.dependency_overrides == {}


def test_an_exception_restores_what_was_there():
    app, get = application()
    app.dependency_overrides[user] = lambda: "before"
    with pytest.raises(KeyError), app.override_dependencies({user: lambda: "during"}):
        raise KeyError
    assert get() == ["before", "store"]


def test_other_keys_and_held_references_are_left_alone():
    app, get = application()
    held = app.dependency_overrides
    with app.override_dependencies({user: lambda: "during"}):
        held[store] = lambda: "fake"
        assert get() == ["during", "fake"]
    assert app.dependency_overrides is held
    assert get() == ["user", "fake"]
