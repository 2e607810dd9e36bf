"""A till, or the office, talking to the service."""

from testkit import BenchCase

OFFICE = "the-office-secret-0451"
ANNA, BORIS, CLEO = "ANNA0001", "BORIS002", "CLEO0003"
POTS = ["available", "held", "spent"]
POTS += ["lapsed"]  # from stage 3


def shows(response, status, **fields):
    """The JSON of an answer that has this status and at least these fields."""
    assert response.status == status, f"expected {status} {fields}, got {response}"
    body = response.json()
    assert {name: body.get(name) for name in fields} == fields, f"expected {fields}, got {response}"
    return body


def refused(response, status, word):
    shows(response, status, error=word)


class Till:
    def __init__(self, server, secret=OFFICE, shop="bakery", key_id=None):
        self.server, self.secret, self.shop, self.key_id = server, secret, shop, key_id

    def get(self, path):
        return self.server.request("GET", path, headers={"Authorization": f"Bearer {self.secret}"})

    def post(self, path, body=None, once=None, **fields):
        headers = {"Authorization": f"Bearer {self.secret}"}
        if once is not None:  # from stage 2
            headers["Idempotency-Key"] = once
        return self.server.request("POST", path, fields if body is None else body, headers)

    def issue(self, code, amount):
        shows(self.post("/cards", code=code, amount=amount), 201)

    def promote(self, code, amount, days):  # from stage 3
        shows(self.post(f"/cards/{code}/promotions", amount=amount, days=days), 201)

    def try_hold(self, amount, *codes, once=None):
        cards = {"card": codes[0] if codes else ANNA}
        if len(codes) > 1:  # from stage 3
            cards = {"cards": codes}
        return self.post("/holds", once=once, shop=self.shop, amount=amount, **cards)

    def hold(self, amount, *codes, once=None):
        """The new hold's path."""
        return "/holds/" + shows(self.try_hold(amount, *codes, once=once), 201)["id"]

    def capture(self, hold, amount, **more):
        """The new capture's path."""
        return "/captures/" + shows(self.post(f"{hold}/captures", amount=amount, **more), 201)["id"]

    def buy(self, amount, *codes):
        return self.capture(self.hold(amount, *codes), amount)

    def refund(self, capture, amount, once=None):
        return shows(self.post(f"{capture}/refunds", once=once, amount=amount), 201)

    def card(self, code=ANNA, **fields):
        return shows(self.get(f"/cards/{code}"), 200, **fields)

    def books(self, **fields):
        books = shows(self.get("/books"), 200, **fields)
        assert books["issued"] == sum(books.get(n, 0) for n in POTS), books
        assert books["spent"] == sum(books["shops"].values()), books
        return books

    def key(self, name, rights, shop=None, **more):  # from stage 4
        """A till with a new key, made by this one."""
        secret, shop = f"{name}-0123456789abcdef", shop or self.shop
        made = shows(self.post("/keys", secret=secret, shop=shop, rights=rights.split(), **more), 201)
        return Till(self.server, secret, shop, made["id"])

    def via(self, other):  # from stage 4
        """The same caller, at the copy that `other` talks to."""
        return Till(other.server, self.secret, self.shop, self.key_id)


def start_copy(bench, tripwire=None):
    return Till(bench.serve(env={"OFFICE_SECRET": OFFICE}, tripwire=tripwire))


def open_street(bench, amount=1000):
    """The office, with Anna's card issued."""
    office = start_copy(bench)
    office.issue(ANNA, amount)
    return office


class StreetCase(BenchCase):
    def setUp(self):
        super().setUp()
        self.office = open_street(self.bench)
