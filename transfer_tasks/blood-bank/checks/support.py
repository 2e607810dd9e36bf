"""Talking to the laboratory's programs."""

import shutil  # from stage 11
from urllib.parse import urlencode

from testkit import BenchCase

MINUTE, HOUR, DAY = 60, 3600, 86400
START = 1894006800  # where the clock stands when a case begins
STATUS = {"invalid": 400, "unknown": 404}


def donation(id, group="O-", **details):
    usual = {"donor": f"d-{id}", "product": "red", "ml": 300, "drawn": START - DAY}
    return {"id": id, "group": group, **usual, "expires": START + 30 * DAY, **details}


def step(old, **new):  # from stage 2
    return {"from": old.split(), "into": [{"id": id, "ml": ml} for id, ml in new.items()]}


def promise(id, patient, count=1, until=START + HOUR, product="red", **details):  # from stage 3
    return {"id": id, "patient": patient, "product": product, "count": count, "until": until, **details}


def log(serial, start, stop, tenths=100, place="store"):  # from stage 4
    return {"place": place, "serial": serial, "from": start, "until": stop, "tenths": tenths}


def grant(by, to, start=START - DAY, stop=START + 90 * DAY, **details):  # from stage 5
    terms = {"products": ["red"], "from": start, "until": stop, "onward": True}
    return {"id": f"{by}-{to}", "by": by, "to": to, **terms, **details}


def delivery(at, group="O-", **details):  # from stage 12
    return {"at": at, "group": group, "product": "red", "ml": 300, "expires": START + 30 * DAY, **details}


def word_of(response):
    """`ok`, or the word of a refusal that came with the right status."""
    if response.status == 200:
        assert isinstance(response.json(), dict), response
        return "ok"
    assert response.status in (400, 404, 409), response
    word = response.json()["error"]
    assert response.status == STATUS.get(word, 409), response
    return word


class Program:
    def __init__(self, bench, words, folder, tripwire):
        self.bench, self.words, self.tripwire = bench, words, tripwire
        self.folder = bench.files / folder
        self.folder.mkdir(exist_ok=True)
        self.switch_on()

    def switch_on(self):
        env = {"DATA_DIR": str(self.folder)}
        self.process = self.bench.serve(*self.words, env=env, tripwire=self.tripwire)

    def restart(self):
        self.process.kill()
        self.switch_on()

    @property
    def now(self):
        return int(self.bench.clock.now.timestamp())

    def wait(self, seconds):
        self.bench.clock.advance(seconds=seconds)

    def send(self, path, /, **body):
        return self.process.request("POST", path, body)

    def look(self, path, /, **query):
        return self.process.request("GET", f"{path}?{urlencode(query)}" if query else path)

    def post(self, path, /, **body):
        response = self.send(path, **body)
        assert response.status == 200, f"POST {path} gave {response}"
        return response.json()

    def get(self, path, /, **query):
        response = self.look(path, **query)
        assert response.status == 200, f"GET {path} gave {response}"
        return response.json()

    def outcome(self, path, /, **body):
        return word_of(self.send(path, **body))

    def stock(self):
        return self.get("/stock")["bags"]

    def try_issue(self, patient, bags, **more):
        return self.outcome("/issues", patient=patient, bags=bags.split(), **more)

    def issue(self, patient, bags, **more):
        self.post("/issues", patient=patient, bags=bags.split(), **more)

    def grant(self, *grants):  # from stage 5
        self.post("/grants", grants=grants)

    def revoke(self, id, start):  # from stage 5
        self.post("/revocations", grant=id, **{"from": start})

    def read(self, letter):  # from stage 7
        self.post("/post", letter=letter)


class Bank(Program):
    def __init__(self, bench, folder="data", tripwire=None):
        super().__init__(bench, ["serve"], folder, tripwire)

    def admit(self, **groups):
        self.post("/patients", patients=[{"id": id, "group": group} for id, group in groups.items()])

    def describe(self, id, group, **details):
        self.post("/patients", patients=[{"id": id, "group": group, **details}])

    def book(self, *donations):
        self.post("/donations", donations=donations)

    def bag(self, id, *keys):
        """One field of a bag, or a tuple of several."""
        shown = self.get(f"/bags/{id}")
        return tuple(shown[key] for key in keys) if keys[1:] else shown[keys[0]]

    def choices(self, patient, product="red", **more):
        return self.get("/choices", patient=patient, product=product, **more)["bags"]

    def work(self, *steps):  # from stage 2
        self.post("/work", steps=steps)

    def donors(self, id):  # from stage 2
        return self.get(f"/bags/{id}/donors")["donors"]

    def account(self, donor):  # from stage 2
        shown = self.get(f"/donors/{donor}")
        return [shown[key] for key in ("given", "held", "issued", "discarded", "waste")]

    def recall(self, id, donor, start=None, stop=None):  # from stage 2
        self.post("/recalls", id=id, donor=donor, until=stop, **{"from": start})

    def reach(self, recall):  # from stage 2
        shown = self.get(f"/recalls/{recall}")
        return shown["bags"], shown["patients"]

    def promise(self, *promises):  # from stage 3
        self.post("/promises", promises=promises)

    def cover(self):  # from stage 3
        return [(each["id"], each["left"], each["cover"]) for each in self.get("/promises")["promises"]]

    def log(self, *logs):  # from stage 4
        self.post("/logs", logs=logs)

    def incidents(self):  # from stage 4
        return [
            (each["bag"], each["patient"], *each["reasons"]) for each in self.get("/incidents")["incidents"]
        ]

    def partners(self, person, product="red", **more):  # from stage 5
        return self.get("/partners", person=person, product=product, **more)["people"]

    def install(self, name, tripwire=None):  # from stage 7
        self.post("/fridges", id=name)
        return Fridge(self, name, tripwire)

    def lend(self, fridge, bags):  # from stage 7
        self.post("/loans", fridge=fridge, bags=bags.split())

    def ask_back(self, bags):  # from stage 7
        self.post("/returns", bags=bags.split())

    def sync(self):  # from stage 8
        self.post("/hatch/sync")

    def correct(self, id, **details):  # from stage 9
        self.post("/corrections", donation=id, **details)

    def copy(self):  # from stage 11
        spare = self.bench.files / f"{self.folder.name}-copy-{self.now}"
        shutil.copytree(self.folder, spare, ignore=lambda at, _: ["hatch"] * (str(at) == str(self.folder)))
        self.wait(1)
        return spare

    def put_back(self, spare):  # from stage 11
        self.process.kill()
        for path in self.folder.iterdir():
            if path.name != "hatch":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.copytree(spare, self.folder, dirs_exist_ok=True)
        self.wait(1)
        self.switch_on()

    def restore(self, spare, shelved="", fridges=""):  # from stage 11
        self.put_back(spare)
        self.post("/restored", shelved=shelved.split(), fridges=fridges.split())

    def outlook(self, *deliveries):  # from stage 12
        """Each promise as its id, its cover, and then an (instant, cover) for each change."""
        return [
            (each["id"], each["cover"], *((change["at"], change["cover"]) for change in each["changes"]))
            for each in self.post("/outlook", deliveries=deliveries)["promises"]
        ]


class Fridge(Program):  # from stage 7
    def __init__(self, bank, name, tripwire=None):
        self.bank, self.name = bank, name
        super().__init__(bank.bench, ["fridge", name], f"{bank.folder.name}-{name}", tripwire)

    def letter_in(self):
        """A new letter from the bank, not yet delivered."""
        return self.bank.post(f"/fridges/{self.name}/letter")["letter"]

    def letter_out(self):
        return self.post("/letter")["letter"]

    def hear(self):
        self.read(self.letter_in())

    def report(self):
        self.bank.read(self.letter_out())

    def exchange(self, times=1):
        for _ in range(times):
            self.hear()
            self.report()

    def hand(self, receiver, bags):  # from stage 10
        return self.post("/handovers", to=receiver.name, bags=bags.split())["slip"]


class BankCase(BenchCase):
    """A bank that knows Ann (A+) and Otto (O-), and has the red cells a1 (A+), o1 and o2 (O-)."""

    def setUp(self):
        super().setUp()
        self.bank = Bank(self.bench)
        self.bank.admit(ann="A+", otto="O-")
        self.bank.book(donation("a1", "A+"), donation("o1"), donation("o2"))
