# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""The bank's rules in their plainest form: everything is worked out afresh from what was done."""

from collections import Counter
from copy import deepcopy
from fractions import Fraction
from itertools import pairwise

from support import DAY, START

GOOD_TENTHS = {"red": range(20, 61), "plasma": range(-1000, -179), "platelets": range(200, 241)}
FOREVER = 10**11


def group_suits(product, bag, patient):
    given, own = set(bag) - set("O-"), set(patient) - set("O-")
    if product == "red":
        return given <= own
    return own - {"+"} <= given and (product == "plasma" or "+" in own or "+" not in given)


def bad_seconds(product, route, logs):
    """`route` lists (place, since), with the place None once the bag is nowhere."""
    total = 0
    for (place, came), (_, went) in pairwise([*route, (None, FOREVER)]):
        here = [log for log in logs if log["place"] == place and log["from"] < went and came < log["until"]]
        edges = sorted({min(max(log[end], came), went) for log in here for end in ("from", "until")})
        for left, right in pairwise(edges):
            covering = [(log["serial"], log["tenths"]) for log in here if log["from"] <= left < log["until"]]
            if covering and max(covering)[1] not in GOOD_TENTHS[product]:
                total += right - left
    return total


def chains(grants, product, at):
    """For each person, the sets of people on each of their chains."""
    live = [g for g in grants if product in g["products"] and g["from"] <= at < g["until"]]
    found = {"director": [frozenset()]}

    def extend(giver, so_far):
        for grant in live:
            if grant["by"] == giver and grant["to"] not in so_far:
                found.setdefault(grant["to"], []).append(so_far | {grant["to"]})
                if grant["onward"]:
                    extend(grant["to"], so_far | {grant["to"]})

    extend("director", frozenset())
    return found


def independent(found, first, second):
    return any(not one & other for one in found.get(first, []) for other in found.get(second, []))


def share_out(fitting, left):
    """How many bags each gets, in order, when those ahead may be moved to other bags."""
    owner = {}

    def find(id, tried):
        for bag in sorted(fitting[id], key=owner.__contains__):
            if bag not in tried:
                tried.add(bag)
                if bag not in owner or find(owner[bag], tried):
                    owner[bag] = id
                    return True
        return False

    return {id: sum(find(id, set()) for _ in range(left[id])) for id in fitting}


class Refused(Exception):
    def __init__(self, words, **details):
        self.words, self.details = set(words), details


class Twin:
    def __init__(self):
        self.now = START
        self.patients, self.bags, self.recalls, self.promises, self.grants, self.logs = {}, {}, {}, {}, {}, {}
        self._views = {}

    def after(self, path, body):
        """The twin as it is once the request is done. Raises Refused with every word that may apply."""
        twin = Twin()
        twin.now = self.now
        twin.bags = {id: {**bag, "route": [*bag["route"]]} for id, bag in self.bags.items()}
        for name in ("patients", "recalls", "promises", "grants", "logs"):
            setattr(twin, name, {id: dict(row) for id, row in getattr(self, name).items()})
        noun, *rest = path.strip("/").split("/")
        if rest:
            getattr(twin, noun)[rest[0]]["live"] = False
        else:
            getattr(twin, f"take_{noun}")(deepcopy(body))
        twin._views = {}
        if noun in ("issues", "work") and not body.get("force") and self.promises:
            then = twin.cover()
            harmed = [id for id, n in self.cover().items() if id != body.get("promise") and then[id] < n]
            if harmed:
                raise Refused(["promised"], promises=sorted(harmed))
        return twin

    def view(self, id):
        if id not in self._views:
            self._views[id] = self._work_out(id, self.bags[id])
        return self._views[id]

    def _work_out(self, id, bag):
        if "from" in bag:
            old = [self.view(each) for each in bag["from"]]
            emptied, parts = sum(each["ml"] for each in old), Counter()
            for each in old:
                parts.update({source: ml * bag["ml"] / emptied for source, ml in each["parts"].items()})
            label = min([each["expires"] for each in old] + [bag["route"][0][1] + DAY] * (len(old) > 1))
        else:
            parts, label = {id: Fraction(bag["ml"])}, bag["expires"]
        sources = [self.bags[source] for source in parts]
        bad = bad_seconds(bag["product"], bag["route"], self.logs.values())
        return {
            **{key: bag.get(key) for key in ("product", "ml", "state", "patient", "issued_at")},
            "parts": parts,
            "groups": sorted({source["group"] for source in sources}),
            "antigens": sorted({name for source in sources for name in source.get("antigens", [])}),
            "expires": label - 30 * bad,
            "bad_seconds": bad,
            "place": [place for place, _ in bag["route"] if place][-1],
            "recalled": any(r["live"] and self.reaches(r, parts) for r in self.recalls.values()),
        }

    def reaches(self, recall, parts):
        start, stop = recall.get("from", 0), recall.get("until", FOREVER)
        sources = (self.bags[source] for source in parts)
        return any(each["donor"] == recall["donor"] and start <= each["drawn"] < stop for each in sources)

    def donors(self, id):
        volumes = Counter()
        for source, ml in self.view(id)["parts"].items():
            volumes[self.bags[source]["donor"]] += ml
        return volumes

    def faults(self, id):
        bag = self.view(id)
        found = {"gone": bag["state"] != "stock", "expired": bag["expires"] <= self.now}
        return {word for word, applies in (found | {"recalled": bag["recalled"]}).items() if applies}

    def stock(self):
        usable = [id for id in self.bags if not self.faults(id)]
        return sorted(usable, key=lambda id: (self.view(id)["expires"], id))

    def suits(self, id, patient):
        bag, person = self.view(id), self.patients[patient]
        return (
            all(group_suits(bag["product"], group, person["group"]) for group in bag["groups"])
            and not set(bag["antigens"]) & set(person.get("antibodies", []))
            and not any(self.bags[source]["donor"] in person.get("avoid", []) for source in bag["parts"])
        )

    def fits(self, id, promise):
        bag = self.view(id)
        ample = bag["ml"] >= promise.get("ml", 1) and bag["expires"] >= promise["until"]
        return ample and bag["product"] == promise["product"] and self.suits(id, promise["patient"])

    def ranked(self):
        live = [p for p in self.promises.values() if p["live"] and p["left"] and p["until"] > self.now]
        urgent = sorted((p for p in live if p.get("urgent")), key=lambda p: p["until"])
        return [p["id"] for p in urgent + [p for p in live if not p.get("urgent")]]

    def fitting(self):
        stock = self.stock()
        return {id: [bag for bag in stock if self.fits(bag, self.promises[id])] for id in self.ranked()}

    def cover(self, only=None):
        fitting = {id: bags for id, bags in self.fitting().items() if only is None or id in only}
        return share_out(fitting, {id: self.promises[id]["left"] for id in fitting})

    def is_witness(self, id, witness):
        def short(beside):
            return self.cover({id, *beside})[id] < self.promises[id]["left"]

        ahead = self.ranked()[: self.ranked().index(id)]
        well_formed = witness == sorted(set(witness)) and set(witness) <= set(ahead)
        return well_formed and short(witness) and not any(short(set(witness) - {each}) for each in witness)

    def choices(self, patient, product, promise=None):
        fitting = self.fitting()
        left = {id: self.promises[id]["left"] - (id == promise) for id in fitting}
        now = self.cover()

        def harmless(bag):
            then = share_out({id: [b for b in bags if b != bag] for id, bags in fitting.items()}, left)
            return all(then[id] >= now[id] for id in now if id != promise)

        offered = fitting[promise] if promise else [id for id in self.stock() if self.suits(id, patient)]
        return [id for id in offered if self.bags[id]["product"] == product and harmless(id)]

    def incidents(self):
        for id, bag in sorted(self.bags.items()):
            if bag["state"] == "issued":
                found = chains(self.grants.values(), bag["product"], bag["issued_at"])
                reasons = {
                    "expired": self.view(id)["expires"] <= bag["issued_at"],
                    "recalled": self.view(id)["recalled"],
                    "unsigned": bag["signed"] and not independent(found, *bag["signed"]),
                    "unsuitable": not self.suits(id, bag["patient"]),
                }
                if any(reasons.values()):
                    yield id, bag["patient"], *(word for word in reasons if reasons[word])

    def account(self, donor):
        given = sum(bag["ml"] for bag in self.bags.values() if bag.get("donor") == donor)
        states, patients = Counter(), Counter()
        for id, bag in self.bags.items():
            if ml := self.donors(id)[donor]:
                states[bag["state"]] += ml
                if bag["state"] == "issued":
                    patients[bag["patient"]] += ml
        kept = {"held": states["stock"], "issued": states["issued"], "discarded": states["discarded"]}
        volumes = {"given": given, **kept, "waste": given - sum(kept.values())}
        return {**written(volumes), "patients": written(patients)}

    def report(self, recall):
        hit = {id: bag for id, bag in self.bags.items() if self.reaches(recall, self.view(id)["parts"])}
        return {
            "standing": recall["live"],
            "bags": sorted(id for id, bag in hit.items() if bag["state"] == "stock"),
            "patients": sorted({bag["patient"] for bag in hit.values() if bag["state"] == "issued"}),
        }

    def _refuse(self, words, **details):
        if words:
            raise Refused({*words, *["promised"] * bool(self.promises)}, **details)

    def _leave(self, id, state, **details):
        self.bags[id].update(state=state, **details)
        self.bags[id]["route"].append((None, self.now))
        self._views.pop(id, None)

    def take_patients(self, body):
        self.patients |= {patient["id"]: patient for patient in body["patients"]}

    def take_donations(self, body):
        for bag in body["donations"]:
            self.bags[bag["id"]] = {**bag, "state": "stock", "route": [(bag.get("place", "store"), self.now)]}

    def take_corrections(self, body):
        id = body.pop("donation")
        self.bags[id] |= body
        filled = [bag for bag in self.bags.values() if id in bag.get("from", [])]
        if filled and sum(bag["ml"] for bag in filled) > sum(
            self.bags[old]["ml"] for old in filled[0]["from"]
        ):
            raise Refused(["overdrawn"])

    def take_work(self, body):
        for step in body["steps"]:
            old = [self.view(id) for id in step["from"]]
            words = {word for id in step["from"] for word in self.faults(id)}
            words |= {"mixed"} if len({bag["product"] for bag in old}) > 1 else set()
            words |= (
                {"overdrawn"} if sum(b["ml"] for b in step["into"]) > sum(b["ml"] for b in old) else set()
            )
            self._refuse(words)
            for id in step["from"]:
                self._leave(id, "used")
            for bag in step["into"]:
                made = {"product": old[0]["product"], "from": step["from"], "state": "stock"}
                self.bags[bag["id"]] = {**bag, **made, "route": [(old[0]["place"], self.now)]}

    def take_issues(self, body):
        ids, promise = body["bags"], self.promises.get(body.get("promise"))
        words = {word for id in ids for word in self.faults(id)}
        if not all(self.suits(id, body["patient"]) and (not promise or self.fits(id, promise)) for id in ids):
            words.add("unsuitable")
        if promise:
            is_open = promise["id"] in self.ranked() and promise["left"] >= len(ids)
            words |= set() if is_open and promise["patient"] == body["patient"] else {"conflict"}
        signed, common = body.get("signed") if self.grants else None, set()
        for product in {self.bags[id]["product"] for id in ids} if self.grants else ():
            found = chains(self.grants.values(), product, self.now)
            if not signed or not set(signed) <= set(found):
                words.add("unsigned")
            elif not independent(found, *signed):
                words.add("dependent")
                common |= frozenset.intersection(*found[signed[0]], *found[signed[1]])
        self._refuse(words, common=common)
        for id in ids:
            self._leave(id, "issued", patient=body["patient"], issued_at=self.now, signed=signed)
        if promise:
            promise["left"] -= len(ids)

    def _need_in_stock(self, ids):
        if any(self.bags[id]["state"] != "stock" for id in ids):
            raise Refused(["gone"])

    def take_discards(self, body):
        self._need_in_stock(body["bags"])
        for id in body["bags"]:
            self._leave(id, "discarded")

    def take_moves(self, body):
        self._need_in_stock(body["bags"])
        for id in body["bags"]:
            self.bags[id]["route"].append((body["place"], self.now))

    def take_recalls(self, body):
        self.recalls[body["id"]] = {**body, "live": True}

    def take_promises(self, body):
        new = {each["id"]: {**each, "left": each["count"], "live": True} for each in body["promises"]}
        self.promises |= new
        for id, cover in self.cover().items():
            if id in new and cover < new[id]["count"]:
                raise Refused(["short"], promise=id, twin=self)

    def take_logs(self, body):
        for log in body["logs"]:
            self.logs.setdefault((log["place"], log["serial"]), log)

    def take_grants(self, body):
        self.grants |= {grant["id"]: grant for grant in body["grants"]}

    def take_revocations(self, body):
        self.grants[body["grant"]]["until"] = min(self.grants[body["grant"]]["until"], body["from"])


def written(volumes):
    return {name: str(ml) for name, ml in volumes.items()}
