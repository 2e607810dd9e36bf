"""The treasury desk, and those it deals with."""

import itertools
from urllib.parse import unquote  # from stage 3

from testkit import BenchCase, Gate, Response, background, eventually

FIGURES = ("fees", "available", "reserved", "in_flight", "paid")
HEADER = "No;Type;Seller;Account;Amount;Reference;Status"  # from stage 6
numbers = itertools.count(1)


def holds(document, **expected):
    assert {key: document.get(key) for key in expected} == expected, f"expected {expected} in {document}"
    return document


def problem(reply):
    return reply.status, reply.json().get("problem")


class Bank:
    """Each call takes the next of `mishaps`, if any: a function of the honest handling."""  # from stage 3

    def __init__(self, bench):
        self.bench = bench
        self.mishaps, self.calls, self.orders, self.payments = [], [], [], []  # from stage 2
        self.outcomes, self.closed_accounts = {}, set()  # from stage 2
        self.open()  # from stage 2

    def open(self):  # from stage 2
        self.peer = self.bench.http_peer("bank", self._answer)

    def _answer(self, request):  # from stage 2
        self.calls.append(request.method)
        if request.method == "POST":
            assert request.path == "/transfers", request.path
            self.orders.append(request.json())
        mishap = self.mishaps.pop(0) if self.mishaps else lambda handle: handle()
        return mishap(
            lambda: self.carry_out(request.json()) if request.method == "POST" else self._find(request)
        )

    def carry_out(self, order):  # from stage 2
        if self.bench.clock.now.timestamp() >= order["not_after"]:  # from stage 3
            return Response(504, "expired in the queue")
        if order["account"] in self.closed_accounts:
            self.outcomes[order["reference"]] = "rejected"
            return Response(422, {"state": "rejected"})
        self.outcomes[order["reference"]] = "paid"
        self.payments.append((order["account"], order["cents"]))
        return Response(201, {"state": "paid"})

    def _find(self, request):  # from stage 2
        """Any request but a POST."""
        _, _, reference = request.path.split("/")  # from stage 3
        state = self.outcomes.get(unquote(reference))  # from stage 3
        return (  # from stage 3
            Response(200, {"state": state}) if state else Response(404, {"error": "no_such_transfer"})
        )


def lost(handle):  # from stage 3
    """The bank hangs up and does nothing."""


def unanswered(handle):  # from stage 3
    """The bank acts, and then hangs up."""
    handle()


class Desk:
    def __init__(self, bench, **options):
        self.server = bench.serve(**options)

    def ask(self, line, content=None):
        return self.server.request(*line.split(), content)

    def must(self, line, content=None, status=200):
        reply = self.ask(line, content)
        assert reply.status == status, f"{line}: expected {status}, got {reply!r}"
        return reply.json()

    def register(self, *sellers):
        for seller in sellers:
            self.must(f"PUT /sellers/{seller}", {"account": f"acct-{seller}"})
        return self

    def sell(self, cents, fee_bp=0, id=None, status=201, **weights):
        shares = [{"seller": seller, "weight": weight} for seller, weight in weights.items()]
        sale = {"id": id or f"s{next(numbers)}", "cents": cents, "fee_bp": fee_bp, "shares": shares}
        return self.must("POST /sales", sale, status)

    def refund(self, sale, cents, id=None, status=201):
        return self.must(
            f"POST /sales/{sale}/refunds", {"id": id or f"r{next(numbers)}", "cents": cents}, status
        )

    def cut(self):  # from stage 2
        return self.must("POST /batches", {"id": f"b{next(numbers)}"}, 201)["payouts"]

    def queue(self, **owed):  # from stage 2
        """Register these sellers and cut a batch for them. Gives the payouts' ids."""
        for seller, cents in owed.items():
            self.register(seller).sell(cents, **{seller: 1})
        return [payout["id"] for payout in self.cut()]

    def work(self, worker="w1"):  # from stage 2
        """The payout's id and state, or None."""
        payout = self.must("POST /work", {"worker": worker})["payout"]
        return payout and (payout["id"], payout["state"])

    def stall(self, bank, worker="w1", mishap=lambda handle: handle()):  # from stage 3
        """Start work, and return once the bank sits on its answer. Gives a function that lets it finish."""
        gate = Gate()
        bank.mishaps.append(lambda handle: (mishap(handle), gate.hold())[0])
        call = background(lambda: self.ask("POST /work", {"worker": worker}))
        eventually(lambda: gate.reached or call.done)
        assert gate.reached, f"the bank was not called: {call.result()!r}"
        return lambda: (gate.open(), call.result())[1]

    def seller(self, seller, /, **expected):
        return holds(self.must(f"GET /sellers/{seller}"), **expected)

    def payout(self, id, /, **expected):  # from stage 2
        return holds(self.must(f"GET /payouts/{id}"), **expected)

    def books(self, **expected):
        books = self.must("GET /books")
        assert books["collected"] == sum(books.get(figure, 0) for figure in FIGURES), books
        return holds(books, **expected)

    def load(self, *rows, status=200):  # from stage 6
        return self.must("POST /old-ledger", "\n".join([HEADER, *rows]), status)


class DeskCase(BenchCase):
    def setUp(self):
        super().setUp()
        self.bank, self.desk = Bank(self.bench), Desk(self.bench)
