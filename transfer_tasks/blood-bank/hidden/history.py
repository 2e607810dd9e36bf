# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Seeded days in the laboratory, played to the bank and to its twin."""

import random
from itertools import count

from support import DAY, HOUR, START, donation, grant, log, promise, word_of
from twin import Refused, Twin, chains, independent, written

PATIENTS = ("ann", "bo", "cy", "di")
DONORS = ("d1", "d2", "d3", "d4", "d5")
STAFF = ("kim", "lee", "max", "ned", "pat", "sam")
PLACES = ("store", "box")
BAG_KEYS = ("product", "ml", "groups", "antigens", "expires", "state", "patient", "issued_at", "recalled")


class History:
    """`mix` gives each kind of request its weight."""

    def __init__(self, benches, seed, products=("red",), **mix):
        self.benches, self.dice, self.products, self.mix = benches, random.Random(seed), products, mix
        self.twin, self.numbers = Twin(), count()
        self.play("/patients", {"patients": [self._patient(id) for id in PATIENTS]})
        for _ in range(3):
            self.play(*self.donate())

    @property
    def bank(self):
        return self.dice.choice(self.benches)

    def next_request(self):
        while True:
            [kind] = self.dice.choices(list(self.mix), list(self.mix.values()))
            if request := getattr(self, kind)():
                return request

    def run(self, length):
        for turn in range(length):
            self.play(*self.next_request())
            if turn % 3 == 0:
                self.glance()
        assert self.shown() == self.expected(self.twin)

    def play(self, path, body):
        response = self.bank.send(path, **body)
        word, said = word_of(response), f"{path} {body} gave {response}"
        try:
            self.twin = self.twin.after(path, body)
        except Refused as refused:
            assert word in refused.words, f"{said}, not one of {refused.words}"
            answer, details = response.json(), refused.details
            if word == "short":
                assert answer["promise"] == details["promise"], said
                assert details["twin"].is_witness(answer["promise"], answer["witness"]), said
            elif word == "dependent":
                assert answer["person"] in details["common"], said
            elif "promises" in details:
                assert answer["promises"] == details["promises"], said
        else:
            assert word == "ok", said

    def glance(self):
        bank, twin, dice = self.bank, self.twin, self.dice
        patient, product = dice.choice(PATIENTS), dice.choice(self.products)
        if "promise" in self.mix:
            assert bank.cover() == self._cover(twin)
            for id in dice.sample(twin.ranked(), min(1, len(twin.ranked()))):
                terms = twin.promises[id]["patient"], twin.promises[id]["product"]
                assert bank.choices(*terms, promise=id) == twin.choices(*terms, id)
        assert bank.choices(patient, product) == twin.choices(patient, product)
        if "log" in self.mix or "grant" in self.mix:
            assert bank.incidents() == list(twin.incidents())
        if "grant" in self.mix:
            person, at = dice.choice(STAFF), dice.randint(START, twin.now)
            found = chains(twin.grants.values(), product, at)
            assert bank.partners(person, product, at=at) == [
                p for p in STAFF if independent(found, person, p)
            ]

    def _cover(self, twin):
        return [(id, twin.promises[id]["left"], cover) for id, cover in twin.cover().items()]

    def _pages(self, twin):
        keys = BAG_KEYS + ("place", "bad_seconds") * ("log" in self.mix)
        pages = {"/stock": {"bags": twin.stock()}}
        for id, bag in twin.bags.items():
            pages[f"/bags/{id}"] = {key: twin.view(id)[key] for key in keys}
            if "from" not in bag:
                pages[f"/donors/{bag['donor']}"] = None
            elif bag["state"] != "used":
                pages[f"/bags/{id}/donors"] = {"donors": written(twin.donors(id))}
        pages |= {path: twin.account(path.split("/")[2]) for path, page in pages.items() if page is None}
        return pages | {f"/recalls/{id}": twin.report(recall) for id, recall in twin.recalls.items()}

    def expected(self, twin):
        cover = self._cover(twin) if "promise" in self.mix else None
        return {
            **self._pages(twin),
            "cover": cover,
            "incidents": "log" in self.mix and list(twin.incidents()),
        }

    def shown(self, twin=None):
        """The bank's version of the pages that this twin has, without those that the bank lacks."""
        bank, pages = self.bank, {}
        for path, page in self._pages(twin or self.twin).items():
            response = bank.look(path)
            if word_of(response) == "ok":
                pages[path] = {key: response.json()[key] for key in page}
        cover = bank.cover() if "promise" in self.mix else None
        return {**pages, "cover": cover, "incidents": "log" in self.mix and bank.incidents()}

    def _id(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def _some(self, names, chance):
        return [name for name in names if self.dice.random() < chance]

    def _group(self):
        return self.dice.choice(["O-", "O-", "O+", "A-", "A+", "B-"])

    def _patient(self, id):
        avoid = {"avoid": self._some(DONORS, 0.15)} if "correct" in self.mix else {}
        group = self.dice.choice(["O+", "A-", "A+", "B+", "AB+"])
        return {"id": id, "group": group, "antibodies": self._some("KE", 0.2), **avoid}

    def _details(self):
        dice = self.dice
        return {
            "donor": dice.choice(DONORS),
            "group": self._group(),
            "antigens": self._some("KE", 0.15),
            "ml": dice.choice([150, 280, 301]),
            "drawn": START - dice.randint(1, 6) * DAY,
            "expires": self.twin.now + dice.randint(1, 30) * HOUR,
        }

    def _bags(self, most, among=None):
        among = among if among and self.dice.random() < 0.9 else self.twin.stock() or list(self.twin.bags)
        return self.dice.sample(among, min(len(among), self.dice.randint(1, most)))

    def donate(self):
        bags = [
            donation(self._id("b"), product=self.dice.choice(self.products), **self._details()) for _ in "123"
        ]
        return "/donations", {"donations": bags}

    def retype(self):
        return "/patients", {"patients": [self._patient(self.dice.choice(PATIENTS))]}

    def wait(self):
        seconds = self.dice.choice([1, 600, 1800, HOUR])
        self.benches[0].wait(seconds)
        self.twin.now += seconds

    def work(self):
        old = self._bags(3)
        total = sum(self.twin.bags[id]["ml"] for id in old)
        part = self.dice.randint(1, max(1, total - 1))
        sizes = [part, max(1, total - part + self.dice.choice([0, 0, 0, -20, -20, 1]))]
        return "/work", {"steps": [{"from": old, "into": [{"id": self._id("c"), "ml": ml} for ml in sizes]}]}

    def issue(self):
        twin, dice = self.twin, self.dice
        body = {"patient": dice.choice(PATIENTS)}
        if twin.ranked() and dice.random() < 0.5:
            id = dice.choice(twin.ranked())
            body = {"patient": twin.promises[id]["patient"], "promise": id}
        if "promise" in self.mix:
            body["force"] = dice.random() < 0.2
        if "grant" in self.mix:
            able = sorted(chains(twin.grants.values(), self.products[0], twin.now).keys() - {"director"})
            body["signed"] = dice.sample(able if able[1:] and dice.random() < 0.9 else STAFF, 2)
        return "/issues", {
            **body,
            "bags": self._bags(2, [b for b in twin.stock() if twin.suits(b, body["patient"])]),
        }

    def discard(self):
        return "/discards", {"bags": self._bags(1, list(self.twin.bags))}

    def recall(self):
        standing = [id for id, recall in self.twin.recalls.items() if recall["live"]]
        if standing and self.dice.random() < 0.6:
            return f"/recalls/{self.dice.choice(standing)}/lift", {}
        start = START - self.dice.randint(2, 6) * DAY
        ends = {
            end: {"from": start, "until": start + 2 * DAY}[end] for end in self._some(("from", "until"), 0.7)
        }
        return "/recalls", {"id": self._id("r"), "donor": self.dice.choice(DONORS), **ends}

    def promise(self):
        dice = self.dice
        wishes = [
            promise(
                self._id("p"),
                dice.choice(PATIENTS),
                dice.randint(1, 3),
                self.twin.now + dice.randint(1, 16) * HOUR,
                dice.choice(self.products),
                ml=dice.choice([1, 1, 200]),
                urgent=dice.random() < 0.35,
            )
            for _ in range(dice.choice([1, 1, 2]))
        ]
        return "/promises", {"promises": wishes}

    def cancel(self):
        return self.twin.promises and (f"/promises/{self.dice.choice(list(self.twin.promises))}/cancel", {})

    def move(self):
        return "/moves", {"bags": self._bags(4), "place": self.dice.choice(PLACES)}

    def log(self):
        dice, logs = self.dice, []
        for _ in range(3):
            stop = dice.randint(START, self.twin.now)
            tenths = dice.choice([19, 20, 40, 60, 61, -180, 220])
            logs.append(
                log(dice.randrange(60), stop - dice.randint(1, 1500), stop, tenths, dice.choice(PLACES))
            )
        return "/logs", {"logs": logs}

    def grant(self):
        dice, grants = self.dice, []
        for _ in range(2):
            to = dice.choice(STAFF)
            by = dice.choice(["director"] * 2 + [person for person in STAFF if person != to])
            start = dice.randint(START - HOUR, self.twin.now)
            terms = {"products": self._some(self.products, 0.9) or ["red"], "onward": dice.random() < 0.7}
            grants.append(grant(by, to, start, start + dice.randint(2, 20) * HOUR, id=self._id("g"), **terms))
        return "/grants", {"grants": grants}

    def revoke(self):
        start = self.dice.randint(START, self.twin.now + HOUR)
        grants = list(self.twin.grants)
        return grants and ("/revocations", {"grant": self.dice.choice(grants), "from": start})

    def correct(self):
        id = self.dice.choice([id for id, bag in self.twin.bags.items() if "from" not in bag])
        details = self._details()
        return "/corrections", {
            "donation": id,
            **{key: details[key] for key in self._some(details, 0.4) or ["ml"]},
        }
