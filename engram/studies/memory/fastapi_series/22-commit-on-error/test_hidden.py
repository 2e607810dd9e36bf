from fastapi import Depends, FastAPI, HTTPException
from fastapi.testclient import TestClient


def client_with(dependency):
    app = FastAPI(dependencies=[Depends(dependency)])

    @app.get("/")
    def endpoint(fail: bool):
        if fail:
            raise HTTPException(409)

    return TestClient(app)


def test_rollback_on_an_error_and_commit_without():
    log = []

    def session():
        try:
            yield
        except HTTPException as error:
            log.append(f"rollback {error.status_code}")
            raise
        else:
            log.append("commit")

    client = client_with(session)
    assert [client.get(f"/?fail={fail}").status_code for fail in (1, 0)] == [409, 200]
    assert log == ["rollback 409", "commit"]


def test_a_dependency_can_replace_the_error():
    def translate():
        try:
            yield
        except HTTPException:
            raise HTTPException(503) from None

    assert client_with(translate).get("/?fail=1").status_code == 503
