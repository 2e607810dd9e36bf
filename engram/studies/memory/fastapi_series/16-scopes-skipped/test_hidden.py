from fastapi import APIRouter, FastAPI, HTTPException, Security
from fastapi.security import SecurityScopes
from fastapi.testclient import TestClient


def test_the_second_check_refuses():
    def check(needed: SecurityScopes):
        if "admin" in needed.scopes:
            raise HTTPException(403)

    router = APIRouter(dependencies=[Security(check, scopes=["read"])])
    router.get("/")(lambda user=Security(check, scopes=["admin"]): "in")
    app = FastAPI()
    app.include_router(router)
    assert TestClient(app).get("/").status_code == 403


def test_one_run_for_each_set_of_scopes():
    runs = []

    def check(needed: SecurityScopes):
        runs.append(set(needed.scopes))

    app = FastAPI()
    scopes = (["a", "b"], ["b", "a"], ["c", "d"], ["a", "b", "a"])
    app.get("/", dependencies=[Security(check, scopes=some) for some in scopes])(lambda: None)
    TestClient(app).get("/")
    assert runs == [{"a", "b"}, {"c", "d"}]
