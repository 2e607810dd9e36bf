import pytest
from fastapi import APIRouter, Depends, FastAPI, WebSocket, WebSocketDisconnect, WebSocketException
from fastapi.testclient import TestClient


async def greet(websocket: WebSocket):
    await websocket.accept()
    await websocket.send_text("in")
    await websocket.close()


def test_a_route_with_its_own_dependency_is_protected():
    def require_login():
        raise WebSocketException(1008)

    router = APIRouter()
    router.websocket("/", dependencies=[Depends(lambda: None)])(greet)
    app = FastAPI()
    app.include_router(router, dependencies=[Depends(require_login)])
    with pytest.raises(WebSocketDisconnect), TestClient(app).websocket_connect("/"):
        pass


def test_outer_dependencies_run_first():
    order = []

    def noting(name):
        return [Depends(lambda: order.append(name))]

    router = APIRouter(dependencies=noting("router"))
    router.websocket("/", dependencies=noting("route"))(greet)
    app = FastAPI(dependencies=noting("app"))
    app.include_router(router, dependencies=noting("include"))
    with TestClient(app).websocket_connect("/") as socket:
        assert socket.receive_text() == "in"
    assert order == ["app", "include", "router", "route"]
