from fastapi import Depends, FastAPI, Response
from fastapi.responses import PlainTextResponse, StreamingResponse
from fastapi.testclient import TestClient


def decorate(response: Response):
    response.status_code = 202
    response.headers["X-Owner"] = "dependency"
    response.headers.append("Link", "one")
    response.headers.append("Link", "two")
    response.set_cookie("first", "1")


app = FastAPI(dependencies=[Depends(decorate)])
client = TestClient(app)


@app.get("/own")
def own():
    response = PlainTextResponse("text", status_code=201, headers={"x-owner": "endpoint"})
    response.set_cookie("second", "2")
    return response


@app.get("/stream")
def stream():
    return StreamingResponse(iter([b"a", b"b"]))


@app.get("/injected")
def injected(response: Response):
    return response


def test_the_returned_response_wins_and_repeated_headers_stay():
    response = client.get("/own")
    assert (response.status_code, response.text) == (201, "text")
    assert response.headers.get_list("x-owner") == ["endpoint"]
    assert response.headers.get_list("link") == ["one", "two"]


def test_cookies_from_both():
    assert dict(client.get("/own").cookies) == {"first": "1", "second": "2"}


def test_every_kind_of_response_has_them_once():
    for path in ("/stream", "/injected"):
        headers = client.get(path).headers
        assert headers.get_list("link") == ["one", "two"]
        assert len(headers.get_list("set-cookie")) == 1
