"""Somebody at the stockroom's counter. Today is 2030-01-07 until the clock is moved."""


def line(lot, quantity, cost=0, expires="2030-02-01", sku="BRIE"):
    return {"sku": sku, "lot": lot, "expires": expires, "quantity": quantity, "cost": cost}


def some(lot, quantity, sku="BRIE", **more):
    return {"sku": sku, "lot": lot, "quantity": quantity, **more}


def held(order):  # from stage 2
    """An order's picks, by lot code."""
    return {pick["lot"]: pick["quantity"] for pick in order["picks"]}


def accepted(response):
    assert response.status == 200, response
    return response.json()


def complaint(response):
    """The error word, which has to come with its own status."""
    word = response.json().get("error")
    assert word and response.status == {"invalid": 400, "unknown": 404}.get(word, 409), response
    return word


class Counter:
    def __init__(self, bench, tripwire=None):
        self.copy = bench.serve(tripwire=tripwire)

    def with_items(self):
        for sku in ("BRIE", "COPPA"):
            accepted(self.copy.request("PUT", f"/items/{sku}", {"name": sku.title(), "per_case": 12}))
        return self

    def send(self, path, body=None, docket=None):
        return self.copy.request("POST", path, body, {"Docket": docket} if docket else None)

    def post(self, path, body=None, docket=None):
        return accepted(self.send(path, body, docket))

    def refused(self, path, body=None, docket=None):
        return complaint(self.send(path, body, docket))

    def get(self, path):
        return accepted(self.copy.request("GET", path))

    def deliver(self, *lines):
        return "/deliveries/" + self.post("/deliveries", {"lines": lines})["id"]

    def order(self, brie, **terms):  # from stage 2
        return "/orders/" + self.post("/orders", {"lines": {"BRIE": brie}, **terms})["id"]

    def count(self, lot):  # from stage 4
        return f"/counts/{self.post('/counts', {'sku': 'BRIE', 'lot': lot})['id']}/result"

    def stock(self, *names, sku="BRIE"):
        item = self.get(f"/items/{sku}")
        return [item[name] for name in names]

    def books(self, half, sku="BRIE"):  # from stage 2
        """Received, on hand, shipped and lost."""
        totals = self.get(f"/items/{sku}/books")[half]
        return [totals[name] for name in ("received", "on_hand", "shipped", "lost")]
