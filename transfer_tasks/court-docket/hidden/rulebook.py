# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The rules as they are written: a day at a time, from scratch, for one caller at one moment."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

ONE = timedelta(days=1)
DEFAULTS = {
    "case": {"counsel": []},
    "entry": {"struck": False, "meets": None},
    "closure": {"struck": False},
    "deadline": {"struck": False, "from": [], "pick": "latest", "count": "calendar"},
    "stay": {"struck": False, "begins": None, "ends": None, "holds": []},
    "seal": {"struck": False, "covers": [], "readers": [], "counsel": False, "until": None},
}


def zulu(moment):
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def home(id):
    return id.split(":")[0]


def tidy(item):
    item = DEFAULTS[item["kind"]] | {key: value for key, value in item.items() if value is not None}
    if "filed" in item:
        item["filed"] = zulu(datetime.fromisoformat(item["filed"]))
    return {key: sorted(set(value)) if isinstance(value, list) else value for key, value in item.items()}


def without(hidden, item):
    sets, singles = item.keys() & {"from", "holds", "covers"}, ("meets", "begins", "ends", "until")
    lists = {key: [id for id in item[key] if id not in hidden] for key in sets}
    return item | lists | {key: None for key in singles if item.get(key) in hidden}


def hidden_from(who, batches, now):
    truth = World(batches, now)
    if who == "clerk":
        return set()
    covered = set()
    for id, seal in truth.of_kind("seal").items():
        last = truth.day(seal["until"])
        admitted = seal["readers"] + (truth.items[home(id)]["counsel"] if seal["counsel"] else [])
        if not (seal["struck"] or who in admitted or (last and truth.today(id) > last)):
            covered.update(other for other in seal["covers"] if f":{who}." not in other)
    return {id for id in truth.items if id in covered or home(id) in covered} | set(truth.of_kind("seal"))


def twin_batches(who, batches, now):
    hidden = hidden_from(who, batches, now)
    left = [(at, [without(hidden, i) for i in items if i["id"] not in hidden]) for at, items in batches]
    return [(at, items) for at, items in left if items]


class World:
    def __init__(self, batches, now):
        self.now = now
        self.batches = [(at, items) for at, items in batches if at <= now]
        self.items = {item["id"]: item for _, items in self.batches for item in items}
        self.closed = {date.fromisoformat(id) for id, c in self.of_kind("closure").items() if not c["struck"]}
        self.stays = [stay for stay in self.of_kind("stay").values() if not stay["struck"]]
        self.days = {}

    def of_kind(self, kind):
        return {id: item for id, item in sorted(self.items.items()) if item["kind"] == kind}

    def zone(self, id):
        return ZoneInfo(self.items[home(id)]["zone"])

    def today(self, id):
        return datetime.fromisoformat(self.now).astimezone(self.zone(id)).date()

    def is_open(self, day):
        return day.weekday() < 5 and day not in self.closed

    def day(self, id):
        if id is None or self.items[id]["struck"]:
            return None
        if id not in self.days:
            item = self.items[id]
            self.days[id] = self.filed_on(item) if item["kind"] == "entry" else self.due_on(item)
        return self.days[id]

    def filed_on(self, item):
        local = datetime.fromisoformat(item["filed"]).astimezone(self.zone(item["id"]))
        day = local.date() + ONE * (local.time() > time(17))
        while not self.is_open(day):
            day += ONE
        return day

    def due_on(self, item):
        anchors = [self.day(id) for id in item["from"] if not self.items[id]["struck"]]
        known = [day for day in anchors if day]
        if not known or (item["pick"] == "latest" and None in anchors):
            return None
        day, left = (max if item["pick"] == "latest" else min)(known), abs(item["days"])
        holding = [stay for stay in self.stays if item["id"] in stay["holds"] and item["days"] > 0]
        stays = [(self.day(s["begins"]), self.day(s["ends"])) for s in holding if self.day(s["begins"])]
        while True:
            day += ONE if item["days"] > 0 else -ONE
            if any(first <= day and last is None for first, last in stays):
                return None
            if any(first <= day <= last for first, last in stays if last):
                continue
            left -= item["count"] == "calendar" or self.is_open(day)
            if left <= 0 and self.is_open(day):
                return day

    def state(self, id):
        if self.items[id]["struck"]:
            return "struck"
        due = self.day(id) or date.max
        if any(
            i.get("meets") == id and not i["struck"] and self.day(n) <= due for n, i in self.items.items()
        ):
            return "met"
        return "missed" if self.today(id) > due else "open"

    def page(self, id):
        item = self.items[id]
        if item["kind"] not in ("entry", "deadline"):
            return item
        return item | {"day": self.day(id) and str(self.day(id))}

    def answer(self, id):
        return self.page(id) | ({"state": self.state(id)} if self.items[id]["kind"] == "deadline" else {})

    def docket(self, case):
        order = sorted((e["filed"], id) for id, e in self.of_kind("entry").items() if home(id) == case)
        return [self.answer(id) | {"no": no} for no, (_, id) in enumerate(order, 1)]

    def agenda(self, first, last):
        due = sorted((str(self.day(id)), id) for id in self.of_kind("deadline") if self.day(id))
        return [self.answer(id) for day, id in due if first <= day <= last]

    def history(self, id):
        versions = []
        for at, items in self.batches:
            for item in items:
                if item["id"] == id and (not versions or versions[-1]["item"] != item):
                    versions.append({"at": at, "item": item})
        return versions

    def moved(self, case, since):
        then = World(self.batches, since)
        rows = [
            {"id": id, "was": then.page(id)["day"] if id in then.items else None, "now": self.page(id)["day"]}
            for id in self.of_kind("deadline")
            if home(id) == case
        ]
        return [row for row in rows if row["was"] != row["now"]]

    def working_days(self, id, first, last, goals):
        self.items[id] = self.items[id] | {"struck": False}
        day, found = date.fromisoformat(first), []
        while str(day) <= last:
            self.days = {id: day}
            if self.is_open(day) and all(map(self.reaches, goals)):
                found.append(str(day))
            day += ONE
        return found

    def reaches(self, goal):
        due = self.day(goal["deadline"])
        return due is not None and goal.get("not_before", "0") <= str(due) <= goal.get("by", "9")
