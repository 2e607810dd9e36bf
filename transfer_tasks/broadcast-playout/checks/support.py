"""Talks to the desk, many requests to a process."""

import json
import shutil

DAY, NEXT = "2030-01-08", "2030-01-09"
DAY_FRAMES = 86400 * 25
FIRST = 1894082400 * 25  # of DAY, in UTC at 25 frames a second
SILENT = {"station", "plan"}
SILENT |= {"caps", "order", "book", "cancel"}  # from stage 3
SILENT |= {"region", "optout", "optin"}  # from stage 4
SILENT |= {"sell"}  # from stage 6
SILENT |= {"move"}  # from stage 9


def tc(offset):
    """The label of the frame this far into an ordinary day at 25 frames a second."""
    seconds, frames = divmod(offset, 25)
    return f"{6 + seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}"


def op(name, **fields):
    return {"op": name, **fields}


def station(zone="UTC", rate="25"):
    return op("station", zone=zone, rate=rate)


def item(id, frames, **fields):
    return {"id": id, "media": id.upper(), "frames": frames, **fields}


def plan(*items, day=DAY):
    return op("plan", day=day, items=list(items))


def listing(day=DAY, **fields):
    return op("list", day=day, **fields)


def timeline(answer, origin=FIRST):
    return [(event["id"], event["start"] - origin, event["frames"]) for event in answer["events"]]


def refused(code, request):
    return code, request


def gap(id, frames, **fields):  # from stage 3
    return item(id, frames, **fields, **{"break": True})


def caps(*pairs):  # from stage 3
    return op("caps", caps=[{"window": window, "most": most} for window, most in pairs])


def order(id, frames):  # from stage 3
    return op("order", **item(id, frames))


def book(id, order, where, day=DAY, **fields):  # from stage 3
    return op("book", id=id, order=order, day=day, **fields, **{"break": where})


def room(where, day=DAY):  # from stage 3
    return op("room", day=day, **{"break": where})


def region(id, parent="network"):  # from stage 4
    return op("region", id=id, parent=parent)


def optout(id, region, first, last, *items, day=DAY):  # from stage 4
    return op("optout", id=id, day=day, region=region, items=list(items), to=last, **{"from": first})


def entry(offset, media, frames, cue=0):  # from stage 5
    cue_in, cue_out = (tc(position - DAY_FRAMES // 4) for position in (cue, cue + frames))
    return f"{tc(offset)},{media},{cue_in},{cue_out}"


def as_run(days, region="network", revision=1):  # from stage 5
    body = [line for day, entries in days.items() for line in (f"DAY,{day}", *entries)]
    return "\n".join([f"ASRUN,{region},{revision}", *body, f"END,{len(body) - len(days)}", ""])


def sell(order, spots, cents=0, until="2030-12-31", **markets):  # from stage 6
    return op("sell", order=order, spots=spots, cents=cents, markets=markets or {"network": 1}, until=until)


def move(region, parent, day=NEXT):  # from stage 9
    return op("move", region=region, parent=parent, day=day)


def passes(*deals, since=DAY, to=DAY, **fields):  # from stage 10
    terms = [dict(zip(("cents", "showings", "within"), deal, strict=True)) for deal in deals]
    return op("passes", media="FILM", deals=terms, to=to, **fields, **{"from": since})


class Site:
    """One data folder. A step is a request that has to succeed, or `refused(code, request)`."""

    def __init__(self, bench, name="data"):
        self.bench = bench
        self.folder = bench.files / name
        self.folder.mkdir(exist_ok=True)
        self.env = {"DATA_DIR": str(self.folder)}

    def copy(self):
        twin = Site(self.bench, f"copy{len(list(self.bench.files.iterdir()))}")
        shutil.copytree(self.folder, twin.folder, dirs_exist_ok=True)
        return twin

    def desk(self, steps, tripwire=None):
        requests = [step[1] if isinstance(step, tuple) else step for step in steps]
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        return self.bench.run("desk", stdin=lines, env=self.env, tripwire=tripwire)

    def answers(self, *requests):
        self.last = self.desk(requests)
        answers = [json.loads(line) for line in self.last.output.splitlines()]
        assert self.last.code == 0 and len(answers) == len(requests), self.last
        return answers

    def ask(self, *steps):
        """The answers that say more than `ok`."""
        told = []
        for step, answer in zip(steps, self.answers(*steps), strict=True):
            if isinstance(step, tuple):
                assert answer.get("error") == step[0], f"{str(step)[:400]} got {str(answer)[:400]}"
            else:
                assert answer.get("ok") is True, f"{str(step)[:400]} got {answer}"
                told += [] if step["op"] in SILENT else [answer]
        return told

    def command(self, *words):  # from stage 5
        self.last = self.bench.run(*words, env=self.env)
        answer = self.last.json()
        assert self.last.code == (0 if answer.get("ok") is True else 1), self.last
        return answer

    def ingest(self, log):  # from stage 5
        return self.command("ingest", self.bench.write("incoming.log", log))
