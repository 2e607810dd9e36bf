from fastapi import Body, Depends, FastAPI
from fastapi.testclient import TestClient
from pydantic import BaseModel


class Item(BaseModel):
    name: str


def audit(item: Item):
    pass


app = FastAPI()


@app.post("/same", dependencies=[Depends(audit)])
def same(item: Item):
    return item.name


@app.post("/different", dependencies=[Depends(audit)])
def different(other: Item):
    return other.name


@app.post("/embedded")
def embedded(item: Item = Body(embed=True)):
    return item.name


def test_only_distinct_names_or_embed_nest_the_body():
    client = TestClient(app)
    assert client.post("/same", json={"name": "a"}).json() == "a"
    assert client.post("/different", json={"item": {"name": "a"}, "other": {"name": "b"}}).json() == "b"
    assert client.post("/embedded", json={"item": {"name": "c"}}).json() == "c"


def test_the_document_agrees():
    body = app.openapi()["paths"]["/same"]["post"]["requestBody"]
    assert body["content"]["application/json"]["schema"] == {"$ref": "#/components/schemas/Item"}
