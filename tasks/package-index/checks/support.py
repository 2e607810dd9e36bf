"""Clients of the index. A release is written `name/version`, as in its path."""

from base64 import b64encode

ROOT_TOKEN = "made-up-root-token-for-checks"


def upload(requires=None, content=b"code"):
    return {"archive": b64encode(content).decode(), "requires": requires or {}}


def entry(release, requires=None, content=b"code"):  # from stage 4
    name, version = release.split("/")
    return {"name": name, "version": version, **upload(requires, content)}


class Client:
    def __init__(self, server, secret=None, id=None):
        self.server, self.secret, self.id = server, secret, id

    def send(self, method, target, body=None, key=None):
        headers = {"Authorization": f"Bearer {self.secret}"} if self.secret else {}
        return self.server.request(method, target, body, headers | ({"Idempotency-Key": key} if key else {}))

    def status(self, *request, **options):
        return self.send(*request, **options).status

    def expect(self, status, *request, **options):
        response = self.send(*request, **options)
        assert response.status == status, f"{request[:2]}: expected {status}, got {response}"
        return response.json() if response.body else None

    def get(self, target):
        return self.expect(200, "GET", target)

    def publish(self, *releases, **requires):
        for release in releases:
            self.expect(201, "PUT", f"/packages/{release}", upload(requires))

    def attempt(self, release):
        """The status of publishing it."""
        return self.status("PUT", f"/packages/{release}", upload())

    def yank(self, release, reason="broken", key=None):
        return self.expect(200, "POST", f"/packages/{release}/yank", {"reason": reason}, key=key)

    def restore(self, release):
        return self.expect(200, "POST", f"/packages/{release}/restore", {})

    def picks(self, keep=None, query="", **requires):  # from stage 2
        """None if there is no solution."""
        response = self.send("POST", f"/resolve{query}", {"requires": requires, "keep": keep or {}})
        assert response.status in (200, 422), response
        return response.json()["picks"] if response.status == 200 else None

    def stranded(self, release, query=""):  # from stage 2
        return [
            f"{r['name']}/{r['version']}" for r in self.get(f"/packages/{release}/impact{query}")["stranded"]
        ]

    def changes(self, query=""):  # from stage 5
        feed = self.get(f"/changes{query}")
        return [f"{c['serial']} {c['action']} {c['name']}/{c['version']}" for c in feed["changes"]], feed[
            "upto"
        ]

    def child(self, expires=None, key=None, **grants):  # from stage 3
        body = {"grants": grants} | ({"expires": expires} if expires else {})
        made = self.expect(201, "POST", "/tokens", body, key=key)
        return Client(self.server, made["secret"], made["id"])

    def rotate(self, token, grace, key=None):  # from stage 3
        made = self.expect(200, "POST", f"/tokens/{token.id}/rotate", {"grace": grace}, key=key)
        return Client(self.server, made["secret"], made["id"])

    def regrant(self, token, **grants):  # from stage 3
        return self.status("PUT", f"/tokens/{token.id}/grants", {"grants": grants})

    def anonymous(self):
        return Client(self.server)


def start(bench, **options):
    """The root's client of a newly started service."""
    return Client(bench.serve(env={"ROOT_TOKEN": ROOT_TOKEN}, **options), ROOT_TOKEN)
