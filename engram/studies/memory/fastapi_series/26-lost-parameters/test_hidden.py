from fastapi import FastAPI
from fastapi.utils import deep_dict_update


def test_extra_parameters_follow_the_routes_own():
    app = FastAPI()

    @app.get("/{item}", openapi_extra={"parameters": [{"name": "x-proxy", "in": "header"}]})
    def endpoint(item: int, page: int = 1):
        pass

    parameters = app.openapi()["paths"]["/{item}"]["get"]["parameters"]
    assert [parameter["name"] for parameter in parameters] == ["item", "page", "x-proxy"]


def test_other_lists_and_a_second_build():
    app = FastAPI()
    app.get("/", tags=["own"], openapi_extra={"tags": ["extra"]})(lambda: None)
    for _ in range(2):
        app.openapi_schema = None
        assert app.openapi()["paths"]["/"]["get"]["tags"] == ["own", "extra"]


def test_nested_lists():
    merged = {"schema": {"required": ["a"], "title": "old"}}
    deep_dict_update(merged, {"schema": {"required": ["b"], "title": "new"}})
    assert merged == {"schema": {"required": ["a", "b"], "title": "new"}}
