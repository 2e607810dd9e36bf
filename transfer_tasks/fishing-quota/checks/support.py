"""A clerk's side of the counter."""

import contextlib  # from stage 3
import itertools
import runpy  # from stage 7
import shutil  # from stage 11
from pathlib import Path  # from stage 7
from urllib.parse import urlencode

from testkit import Response  # from stage 5

HOLDERS = ["ann", "bo", "cy", "di"]
STATUS_OF = {"invalid": 400, "unknown": 404, "conflict": 409, "short": 409}
serials = itertools.count(1)


def entry(kind, **fields):
    return {"id": f"e{next(serials)}", "kind": kind, **fields}


def grant(holder, hour, kg, stock="cod", **more):
    return entry("grant", holder=holder, stock=stock, hour=hour, kg=kg, **more)


def landing(holder, hour, kg, stock="cod", **more):
    return entry("landing", holder=holder, stock=stock, hour=hour, kg=kg, **more)


def terms(giver, taker, hour, kg, stock="cod", **more):
    return {"from": giver, "to": taker, "stock": stock, "hour": hour, "kg": kg, **more}


def transfer(*words, **more):
    return entry("transfer", **terms(*words, **more))


def void(of, **more):  # from stage 3
    return entry("void", of=of, **more)


def deal(id, *transfers):  # from stage 4
    return {"id": id, "transfers": list(transfers)}


def slip(ticket, kg, issue=1, holder="ann", hour=5, stock="cod"):  # from stage 6
    return {"ticket": ticket, "issue": issue, "holder": holder, "stock": stock, "hour": hour, "kg": kg}


def accepted(response):
    assert response.status == 200, f"expected success, got {response}"
    return response.json()


def refusal(response):
    """The word of a refusal, which must come with its own status."""
    word = response.json().get("error")
    assert response.status == STATUS_OF.get(word), f"expected a refusal, got {response}"
    return word


class Office:
    command = "serve"

    def __init__(self, bench, folder="data", wired=False):
        self.bench = bench
        self.folder = bench.files / folder
        self.wire = bench.tripwire() if wired else None
        self.start()

    def start(self):
        self.folder.mkdir(exist_ok=True)
        self.server = self.bench.serve(self.command, env={"DATA_DIR": str(self.folder)}, tripwire=self.wire)

    def restart(self):
        self.server.kill()
        self.start()

    def send(self, path, body, method="POST", **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items() if value is not None}
        return self.server.request(method, path, body, named)

    def keyed(self, key, path, body, method="POST"):  # from stage 3
        return self.send(path, body, method, Idempotency_Key=key)

    def killed_during(self, point, path, body, method="POST", key=None):  # from stage 3
        """Kill it at that write of the request and start it again. False if there are fewer writes."""
        self.wire.kill_at(point)
        response = None
        with contextlib.suppress(OSError):
            response = self.keyed(key, path, body, method)
        self.wire.disarm()
        assert self.wire.tripped or response is not None, f"{path} was never answered"
        if self.wire.tripped:
            self.restart()
        return self.wire.tripped

    def post(self, path, **body):
        return accepted(self.send(path, body))

    def get(self, path, **query):
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return self.server.request("GET", f"{path}?{given}" if given else path)

    def offer(self, *entries):
        return self.send("/entries", {"entries": entries})

    def file(self, *entries):
        return accepted(self.offer(*entries))["filed"]

    def short(self, *entries):
        response = self.offer(*entries)
        assert refusal(response) == "short"
        return tuple(response.json()[field] for field in ("holder", "stock", "hour"))

    def balance(self, holder, hour, stock="cod"):
        return accepted(self.get("/balance", holder=holder, stock=stock, hour=hour))["balance"]

    def balances(self, hour, holders=HOLDERS, stock="cod"):
        return [self.balance(holder, hour, stock) for holder in holders]

    def kept_and_lapsed(self, holder, hour, stock="cod"):  # from stage 2
        answer = accepted(self.get("/balance", holder=holder, stock=stock, hour=hour))
        return answer["balance"], answer["lapsed"]

    def statement(self, holder, season, stock="cod"):  # from stage 2
        answer = accepted(self.get("/statement", holder=holder, stock=stock, season=season))
        fields = ("opening", "granted", "traded", "landed", "closing", "cap", "lapsing")
        return {field: answer[field] for field in fields}

    def room(self, giver, hour, stock="cod", **more):  # from stage 2
        return accepted(self.get("/room", stock=stock, hour=hour, **{"from": giver}, **more))["kg"]

    def lodge(self, *deals):  # from stage 4
        self.post("/deals", deals=deals)

    def state(self, id):  # from stage 4
        return accepted(self.get(f"/deals/{id}"))["state"]

    def settle(self):  # from stage 4
        return self.post("/settlements")["settled"]

    def weigh(self, *slips):  # from stage 6
        self.post("/slips", slips=slips)

    def tickets(self):  # from stage 6
        fields = slip("", 0)
        return [
            {field: each[field] for field in fields} for each in accepted(self.get("/tickets"))["tickets"]
        ]

    def hear(self, message):  # from stage 6
        said = self.post("/radio", message=message)["message"]
        assert said is None or (isinstance(said, str) and said.isascii() and 1 <= len(said) <= 4000), said
        return said

    def pull(self):  # from stage 7
        self.post("/tally/pull")

    def set_rules(self, *rules, stock="cod"):  # from stage 8
        accepted(self.send(f"/stocks/{stock}/rules", rules_body(*rules), "PUT"))

    def set_pools(self, holder, *periods):  # from stage 9
        accepted(self.send(f"/holders/{holder}/pools", periods_body(*periods), "PUT"))

    def sailing(self, holder, kg, first=0, last=999_999, stock="cod"):  # from stage 10
        return accepted(self.get("/sailing", holder=holder, stock=stock, first=first, last=last, kg=kg))[
            "hour"
        ]

    def haul(self, holder, first=0, last=999_999, stock="cod"):  # from stage 10
        answer = accepted(self.get("/haul", holder=holder, stock=stock, first=first, last=last))
        return answer["kg"], answer["hour"]

    def back_up(self):  # from stage 11
        """Stops the service, and gives a copy of its folder."""
        self.server.kill()
        copy = self.bench.files / f"copy{next(serials)}"
        shutil.copytree(self.folder, copy, ignore=lambda at, _: ["tally"] if Path(at) == self.folder else [])
        return copy

    def put_back(self, copy):  # from stage 11
        self.server.kill()
        for path in self.folder.iterdir():
            if not path.is_dir():
                path.unlink()
            elif path.name != "tally":
                shutil.rmtree(path)
        shutil.copytree(copy, self.folder, dirs_exist_ok=True)


def open_books(bench, folder="data", wired=False, **cod):
    """An office with four holders, and the stocks cod and ling."""
    office = Office(bench, folder, wired)
    office.post("/register", stocks=[{"id": "cod", **cod}, {"id": "ling"}], holders=HOLDERS)
    return office


class CurtRegistry:  # from stage 5
    """It takes each filing and hangs up. It is good for catches of Ann's cod in season 0."""

    def __init__(self, bench):
        self.taken, self.session = [], 0
        bench.http_peer("registry", self.answer)

    def answer(self, request):
        if request.path == "/sessions":
            self.session += 1
            return Response(200, {"session": self.session, "count": 700 + len(self.taken)})
        if request.path == "/enquiries":  # from stage 11
            place, kg = request.json(), sum(line["kg"] for line in self.taken)
            lines = (
                len(self.taken) if (place.get("stock") or "", place.get("season") or 0) <= ("cod", 0) else 0
            )
            figures = [{"holder": "ann", "landed": kg, "traded": 0}] if kg else []
            sheet = {"stock": "cod", "season": 0, "lines": lines, "figures": figures}
            return Response(200, {"lines": lines, "sheet": sheet if lines else None})
        if request.path != "/filings":
            return Response(404, {})
        self.taken.extend(request.json()["lines"])
        return None


class Port(Office):  # from stage 6
    command = "port"


def radio_call(caller, called, most=20_000, between=None):  # from stage 6
    """The messages of a call, which breaks off after `most` of them."""
    messages = []
    for office in itertools.cycle((caller, called)):
        said = office.hear(messages[-1] if messages else None)
        if said is None or len(messages) == most:
            break
        messages.append(said)
        if between:
            between(len(messages))
    return messages


class Auction:  # from stage 7
    """TALLY, at work in a folder. A command is one string."""

    def __init__(self, folder):
        self.folder = folder
        source = next(Path(__file__).resolve().parents[1].glob("*/7-tally/tally.py"))
        self._tally = runpy.run_path(str(source))

    def do(self, *commands):
        for alone, group in itertools.groupby(commands, lambda command: command in ("backup", "restore")):
            if alone:
                for command in group:
                    self._tally[command](str(self.folder))
            else:
                self._tally["work"](str(self.folder), *(command.split() for command in group))

    def show(self):
        return self._tally["show"](str(self.folder))


def rules_body(*rules):  # from stage 8
    return {"rules": [{"season": season, "carry": carry, "basis": basis} for season, carry, basis in rules]}


def periods_body(*periods):  # from stage 9
    return {"periods": [{"hour": hour, "pool": pool} for hour, pool in periods]}
