from fastapi import FastAPI, Security
from fastapi.security import OAuth2PasswordBearer, SecurityScopes
from fastapi.testclient import TestClient

bearer = OAuth2PasswordBearer("token", auto_error=False)


def left(needed: SecurityScopes, token=Security(bearer)):
    return list(needed.scopes)


def right(needed: SecurityScopes):
    return list(needed.scopes)


def parent(needed: SecurityScopes, a=Security(left, scopes=["a"]), b=Security(right, scopes=["b"])):
    return {"parent": list(needed.scopes), "left": a, "right": b}


EXPECTED = {"parent": ["top"], "left": ["top", "a"], "right": ["top", "b"]}


def application():
    app = FastAPI()
    app.get("/")(lambda seen=Security(parent, scopes=["top"]): seen)
    return app


def test_no_scope_travels_up_or_sideways():
    assert TestClient(application()).get("/").json() == EXPECTED


def test_the_document():
    security = application().openapi()["paths"]["/"]["get"]["security"]
    assert security == [{"OAuth2PasswordBearer": ["top", "a"]}]


def test_every_request_with_overrides():
    app = application()
    app.dependency_overrides[bearer] = lambda: "token"
    assert [TestClient(app).get("/").json() for _ in range(3)] == [EXPECTED] * 3
