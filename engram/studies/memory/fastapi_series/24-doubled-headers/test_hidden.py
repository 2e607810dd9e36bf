from fastapi import FastAPI, Header
from fastapi.testclient import TestClient
from pydantic import BaseModel, ConfigDict


class Incoming(BaseModel):
    model_config = ConfigDict(extra="allow")

    api_token: str
    x_tag: list[str] = []


app = FastAPI()


@app.get("/")
def endpoint(headers: Incoming = Header()):
    return {"token": headers.api_token, "tags": headers.x_tag, "extras": headers.model_extra}


def test_only_undeclared_headers_are_extras():
    seen = TestClient(app).get("/", headers={"api-token": "secret", "x-trace-id": "7"}).json()
    assert seen["token"] == "secret"
    assert seen["extras"]["x-trace-id"] == "7"
    assert "secret" not in seen["extras"].values()


def test_a_repeated_header():
    seen = TestClient(app).get("/", headers=[("api-token", "t"), ("x-tag", "a"), ("x-tag", "b")]).json()
    assert seen["tags"] == ["a", "b"]
    assert "x-tag" not in seen["extras"]
