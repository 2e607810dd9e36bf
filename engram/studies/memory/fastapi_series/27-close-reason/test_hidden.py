import pytest
from fastapi import FastAPI, Header, Query, WebSocket, WebSocketDisconnect
from fastapi.exceptions import WebSocketRequestValidationError
from fastapi.testclient import TestClient


def refusal(endpoint, query="", handler=None):
    app = FastAPI(exception_handlers={WebSocketRequestValidationError: handler} if handler else None)
    app.websocket("/")(endpoint)
    with pytest.raises(WebSocketDisconnect) as closed, TestClient(app).websocket_connect(f"/{query}"):
        pass
    return closed.value.code, closed.value.reason


def test_the_reason_and_what_a_custom_handler_sees():
    async def endpoint(websocket: WebSocket, room: int, x_user: str = Header()):
        pass

    async def handler(websocket, error):
        await websocket.close(4000, error.errors()[1]["type"])

    assert refusal(endpoint) == (1008, "query.room: Field required; header.x-user: Field required")
    assert refusal(endpoint, handler=handler) == (4000, "missing")


def test_a_location_with_an_index():
    async def endpoint(websocket: WebSocket, ids: list[int] = Query()):
        pass

    assert refusal(endpoint, "?ids=1&ids=x")[1].startswith("query.ids.1: Input should be a valid integer")


def test_the_cut_counts_bytes_and_keeps_characters_whole():
    async def endpoint(websocket: WebSocket, room: int = Query(alias="é" * 100)):
        pass

    assert refusal(endpoint) == (1008, "query." + "é" * 58)
