from fastapi import Depends, FastAPI
from fastapi.security import APIKeyCookie, APIKeyHeader, APIKeyQuery
from fastapi.testclient import TestClient


def guarded(scheme, **route):
    app = FastAPI()
    app.get("/", dependencies=[Depends(lambda key=Depends(scheme): key)], **route)(lambda: None)
    return TestClient(app).get("/").status_code, app.openapi()["paths"]["/"]["get"]["responses"]


def test_the_listed_status_is_the_one_that_clients_get():
    for kind in (APIKeyCookie, APIKeyHeader, APIKeyQuery):
        status, responses = guarded(kind(name="key", document_refusal=True))
        assert status == 401
        assert set(responses) == {"200", "401"}
        assert responses["401"]["description"] == "Not authenticated"


def test_nothing_is_listed_by_default_or_without_refusals():
    assert set(guarded(APIKeyHeader(name="key"))[1]) == {"200"}
    assert set(guarded(APIKeyHeader(name="key", auto_error=False, document_refusal=True))[1]) == {"200"}


def test_the_routes_own_description_wins():
    scheme = APIKeyHeader(name="key", document_refusal=True)
    _, responses = guarded(scheme, responses={401: {"description": "Ask for a key"}})
    assert set(responses) == {"200", "401"}
    assert responses["401"]["description"] == "Ask for a key"
