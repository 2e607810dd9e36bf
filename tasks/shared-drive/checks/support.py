"""People at a company that uses the drive. The clock starts at 09:00 UTC on 7 January 2030."""

ADMIN_TOKEN = "admin-token-for-tests"


class Person:
    def __init__(self, company, name, token):
        self.company, self.name, self.token = company, name, token

    def send(self, request, body=None):
        """`request` is like "GET /me"."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return self.company.server.request(*request.split(" "), body, headers)

    def do(self, request, body=None, status=200):
        response = self.send(request, body)
        assert response.status == status, f"{self.name}: {request} {body}: expected {status}, got {response}"
        return response.json() if response.body and status < 300 else None

    def cannot(self, status, request, body=None):
        self.do(request, body, status)

    def folder(self, name, parent=None):
        return self.do("POST /items", {"name": name, "kind": "folder", "parent": parent}, 201)["id"]

    def file(self, name, parent, content=""):
        return self.do(
            "POST /items", {"name": name, "kind": "file", "parent": parent, "content": content}, 201
        )["id"]

    def share(self, item, to, role, **dates):
        """`to` is whoever gets the role."""
        body = {"role": role} | {"from" if key == "since" else key: day for key, day in dates.items()}
        self.do(f"PUT /items/{item}/grants/{principal(to)}", body)

    def unshare(self, item, to):
        self.do(f"DELETE /items/{item}/grants/{principal(to)}")

    def patch(self, item, status=200, **changes):  # from stage 3
        self.do(f"PATCH /items/{item}", changes, status)

    def role(self, item):
        response = self.send(f"GET /items/{item}")
        assert response.status in (200, 404), response
        return response.json()["role"] if response.status == 200 else None

    def names(self, folder):
        return [item["name"] for item in self.do(f"GET /items/{folder}/children")["items"]]

    def people(self, item, at=None):  # from stage 2
        return self.do(f"GET /items/{item}/people" + (f"?at={at}" if at else ""))["people"]

    def link(self, item, life="P7D"):  # from stage 4
        return self.do(f"POST /items/{item}/links", {"life": life}, 201)


def principal(who):
    return f"user:{who.name}" if isinstance(who, Person) else f"group:{who}"


class Company:
    """Ann, Bob, Cy and Di work here, and Ann owns a drive."""

    def __init__(self, bench, **options):
        self.bench = bench
        bench.env["ADMIN_TOKEN"] = ADMIN_TOKEN
        self.server = bench.serve(**options)
        self.admin, self.outsider = Person(self, "admin", ADMIN_TOKEN), Person(self, "outsider", None)
        self.staff = [self.hire(name) for name in ("ann", "bob", "cy", "di")]
        self.drive = self.staff[0].folder("Projects")

    def hire(self, name):
        return Person(self, name, self.admin.do("POST /users", {"name": name}, 201)["token"])

    def group(self, name, *members):  # from stage 2
        self.admin.do(f"PUT /groups/{name}", {"members": [principal(member) for member in members]})

    def restart(self, **options):
        self.server.kill()
        self.server = self.bench.serve(**options)

    def has_on_disk(self, secret):
        return any(
            secret.encode() in file.read_bytes() for file in self.bench.data.rglob("*") if file.is_file()
        )
