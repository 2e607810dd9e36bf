"""A user of the search service."""

from urllib.parse import urlencode

STATUS = {"invalid": 400, "missing": 404}
STATUS["syntax"] = 400  # from stage 2
STATUS["trimmed"] = 410  # from stage 5


def ids(page):
    return [hit["id"] for hit in page["hits"]]


class Library:
    def __init__(self, bench, **options):
        self.bench = bench
        self.service = bench.serve(**options)

    def restart(self):
        self.service.kill()
        self.service = self.bench.serve()

    def call(self, route, content=None, expect=None, **parameters):
        """`route` is a method and a path. `expect` is the error word, if there is to be one."""
        method, path = route.split()
        response = self.service.request(method, f"{path}?{urlencode(parameters)}".rstrip("?"), content)
        wanted = f"{route} {str(parameters)[:200]}: expected {expect or 'success'}, got {response}"
        assert response.status == STATUS.get(expect, 200), wanted
        assert response.json().get("error") == expect, wanted
        return response.json()

    def put(self, key, body, title="", **more):
        return self.call(f"PUT /docs/{key}", {"title": title, "body": body, **more})["revision"]

    def fill(self, **bodies):
        for key, body in bodies.items():
            self.put(key, body)

    def search(self, q=None, **parameters):
        return self.call("GET /search", **parameters, **({} if q is None else {"q": q}))

    def found(self, q, **parameters):
        """The ids of the hits, sorted and run together."""
        return "".join(sorted(ids(self.search(q, **parameters))))

    def scores(self, q, **parameters):
        return {hit["id"]: hit["score"] for hit in self.search(q, **parameters)["hits"]}

    def mistake(self, q):  # from stage 2
        answer = self.search(q, expect="syntax")
        return answer["problem"], answer["at"]

    def load(self, content):  # from stage 6
        self.bench.write("archive.exp", content)
        return self.call("POST /imports", {"file": "archive.exp"})
