"""A caller for the hall, and short ways to write its requests."""

import hmac  # from stage 4
import json  # from stage 4

BOSS = "the-owners-token"
OPENING = 1894006800000  # where the bench's clock starts


def sec(seconds):
    return OPENING + round(seconds * 1000)


def pick(sitting, choice, question="q1"):
    return {"sitting": sitting, "question": question, "choice": choice}


def signed(secret, text):  # from stage 4
    return hmac.digest(secret.encode(), text.encode(), "sha256").hex()


def click(tick, sitting, choice, question="q1", boot=1):  # from stage 4
    return {"boot": boot, "tick": round(tick * 1000), "answer": pick(sitting, choice, question)}


def heard(tick, at, boot=1, beacon="wall", secret="wall-secret"):  # from stage 4
    stamp = {"beacon": beacon, "at": sec(at), "mac": signed(secret, f"{beacon}:{sec(at)}")}
    return {"boot": boot, "tick": round(tick * 1000), "stamp": stamp}


def verdict(response):
    """200, or the word of a refusal that has the right status."""
    words = {400: "invalid", 401: "stranger", 403: "forbidden", 404: "unknown", 409: "conflict"}
    if response.status == 200:
        return 200
    assert response.json()["error"] == words.get(response.status), response
    return words[response.status]


def content(response):
    assert response.status == 200, response
    return response.json()


class Centre:
    """A hall with the exam `maths`: 100 seconds, and three questions worth 1, 10 and 100 for an A."""

    def __init__(self, bench, folder="data", wire=None, as_peer=None):
        self.bench = bench
        self._launch = {
            "env": {"OWNER_TOKEN": BOSS, "DATA_DIR": str(bench.files / folder)},
            "tripwire": wire,
            "as_peer": as_peer,
        }
        self.hall = bench.serve("hall", **self._launch)
        self.exam("maths", q1={"A": 1, "B": 2, "C": 3}, q2={"A": 10, "B": -10}, q3={"A": 100})

    def restart(self):
        self.hall.kill()
        self.hall = self.bench.serve("hall", **self._launch)

    def wait_until(self, seconds):
        self.bench.clock.advance(seconds=seconds + OPENING // 1000 - int(self.bench.clock.now.timestamp()))

    def post(self, path, body, token=BOSS, key=None):
        headers = {"Authorization": f"Bearer {token}"} | ({"Idempotency-Key": key} if key else {})
        return self.hall.request("POST", path, body, headers)

    def get(self, path, token=BOSS, **query):
        asked = "&".join(f"{name}={value}" for name, value in query.items() if value is not None)
        target = f"{path}?{asked}" if asked else path
        return self.hall.request("GET", target, None, {"Authorization": f"Bearer {token}"})

    def do(self, path, body, token=BOSS, key=None):
        return content(self.post(path, body, token, key))["revision"]

    def exam(self, name, budget=100_000, **questions):
        listed = [{"id": question, "marks": marks} for question, marks in questions.items()]
        return self.do("/exams", {"id": name, "budget": budget, "questions": listed})

    def seat(self, *names, exam="maths", room="gym", start=None):
        entries = [{"id": name, "exam": exam, "room": room, "start": start} for name in names]
        return self.do("/sittings", {"sittings": entries})

    def type(self, *answers):
        return self.do("/answers", {"answers": list(answers)})

    def see(self, sitting, *fields, **query):
        found = content(self.get(f"/sittings/{sitting}", **query))
        return found[fields[0]] if len(fields) == 1 else tuple(found[field] for field in fields)

    def pause(self, name, begin, end, token=BOSS, **what):  # from stage 2
        body = {"id": name, "from": sec(begin), "to": sec(end)} | (what or {"room": "gym"})
        return self.do("/pauses", body, token)

    def extend(self, name, sitting, seconds, token=BOSS):  # from stage 2
        return self.do(
            "/extensions", {"id": name, "sitting": sitting, "amount": round(seconds * 1000)}, token
        )

    def withdraw(self, ruling, token=BOSS):  # from stage 2
        return self.do(f"/rulings/{ruling}/withdraw", {}, token)

    def appoint(self, name, *rooms, by=BOSS, until=None):  # from stage 3
        body = {"id": name, "token": f"token-of-{name}", "rooms": list(rooms) or ["gym"], "until": until}
        self.do("/staff", body, by)
        return body["token"]

    def equip(self, *desks):  # from stage 4
        self.do("/beacons", {"id": "wall", "secret": "wall-secret"})
        for desk in desks or ["d1"]:
            self.do("/desks", {"id": desk, "secret": f"secret-{desk}", "since": sec(0)})

    def as_desk(self, desk, what, body, secret=None):  # from stage 4
        path, text = f"/desks/{desk}/{what}", body if isinstance(body, str) else json.dumps(body)
        signature = signed(secret or f"secret-{desk}", f"{path}\n{text}")
        return self.hall.request("POST", path, text, {"Signature": signature})

    def upload(self, *events, desk="d1", secret=None):  # from stage 4
        return content(self.as_desk(desk, "events", {"events": list(events)}, secret))

    def placed(self, tick, boot=1, desk="d1"):  # from stage 4
        return content(self.get(f"/desks/{desk}/events/{boot}/{round(tick * 1000)}"))["at"]

    def table(self, exam="maths", **query):  # from stage 7
        rows = content(self.get(f"/exams/{exam}/ranking", **query))["rows"]
        return [(row["sitting"], row["score"], row["rank"]) for row in rows]

    def regrade(self, question, marks, exam="maths"):  # from stage 7
        return self.do(f"/exams/{exam}/regrade", {"question": question, "marks": marks})

    def places(self, exam="maths", **courses):  # from stage 9
        listed = [{"id": course, "places": number} for course, number in courses.items()]
        return self.do(f"/exams/{exam}/courses", {"courses": listed})

    def wish(self, **wishes):  # from stage 9
        return self.do("/wishes", {"wishes": [{"sitting": who, "courses": wishes[who]} for who in wishes]})

    def drift(self, thousandths, desk="d1"):  # from stage 10
        return self.do(f"/desks/{desk}/drift", {"drift": thousandths})

    def appeal(self, sitting, **aim):  # from stage 11
        return content(self.get(f"/sittings/{sitting}/appeal", **aim))["extra"]

    def mix_up(self, name, sitting, really, begin, end, token=BOSS):  # from stage 12
        body = {"id": name, "sitting": sitting, "really": really, "from": sec(begin), "to": sec(end)}
        return self.do("/mixups", body, token)

    def claim(self, sitting, *groups, token=BOSS):  # from stage 13
        bodies = [{"id": f"{sitting}-{group}", "sitting": sitting, "group": group} for group in groups]
        return max(self.do("/claims", body, token) for body in bodies)

    def reserve(self, course, places, exam="maths", **reserved):  # from stage 13
        listed = [{"id": course, "places": places, "reserved": reserved}]
        return self.do(f"/exams/{exam}/courses", {"courses": listed})

    def college(self, name, cap, *courses, exam="maths"):  # from stage 13
        return self.do("/colleges", {"id": name, "exam": exam, "cap": cap, "courses": list(courses)})

    def cap(self, college, cap):  # from stage 13
        return self.do(f"/colleges/{college}/cap", {"cap": cap})

    def between(self, what, earlier, later, exam="maths"):  # from stage 14
        found = content(self.get(f"/exams/{exam}/{what}", **{"from": earlier, "to": later}))[what]
        return [(it["sitting"], it["was"], it["now"]) for it in found]
