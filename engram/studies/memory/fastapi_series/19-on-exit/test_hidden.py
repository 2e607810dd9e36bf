import threading

from fastapi import Depends, FastAPI, HTTPException, Request, WebSocket
from fastapi.responses import StreamingResponse
from fastapi.testclient import TestClient


def application(order):
    async def resource():
        try:
            yield
        finally:
            order.append("dependency")

    return FastAPI(dependencies=[Depends(resource)])


def test_after_the_stream_and_before_earlier_dependencies():
    from fastapi.cleanup import on_exit

    order = []
    app = application(order)

    async def second():
        order.append("second")

    def chunks():
        yield b"a"
        order.append("streamed")

    @app.get("/")
    def endpoint(request: Request):
        on_exit(request, lambda: order.append("first"))
        on_exit(request, second)
        return StreamingResponse(chunks())

    assert TestClient(app).get("/").text == "a"
    assert order == ["streamed", "second", "first", "dependency"]


def test_on_an_error_and_in_a_worker_thread():
    from fastapi.cleanup import on_exit

    order = []
    app = application(order)

    @app.get("/")
    async def endpoint(request: Request):
        loop_thread = threading.get_ident()
        on_exit(request, lambda: order.append("loop" if threading.get_ident() == loop_thread else "worker"))
        raise HTTPException(418)

    assert TestClient(app).get("/").status_code == 418
    assert order == ["worker", "dependency"]


def test_a_websocket():
    from fastapi.cleanup import on_exit

    order = []
    app = application(order)

    async def callback():
        order.append("callback")

    @app.websocket("/")
    async def endpoint(websocket: WebSocket):
        on_exit(websocket, callback)
        await websocket.accept()
        await websocket.send_text("in")

    with TestClient(app).websocket_connect("/") as socket:
        assert socket.receive_text() == "in"
    assert order == ["callback", "dependency"]
