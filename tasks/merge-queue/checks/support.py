"""A forge and a CI to run the queue against."""

import hashlib
import json
import threading
from datetime import UTC, datetime, timedelta

from testkit import BenchCase, Gate, Response

DAWN = datetime(2030, 1, 7, 6, tzinfo=UTC)


def event(change, seq, kind, minute=None):
    """`kind` is a type, or `push HEAD`. By default, lower numbers happen earlier."""
    kind, _, head = kind.partition(" ")
    at = DAWN + timedelta(minutes=change if minute is None else minute)
    return {"change": change, "seq": seq, "at": at.isoformat(), "type": kind} | (
        {"head": head} if head else {}
    )


class World:
    def __init__(self, bench):
        self.bench = bench
        self.main = "root"
        self.commits = {"root": (None, [])}  # sha: parent, heads
        self.clashes = []  # sets of heads that do not merge together
        self.events = {}  # what the forge lists for each change
        self.builds = []  # ref, sha
        self.reports = {}  # what CI lists for each ref
        self.calls = []  # "METHOD /path", request
        self.upsets = []  # from stage 3
        self.screen = lambda peer, request: None  # may answer in the peer's place  # from stage 5
        self.lock = threading.Lock()
        self.peers = {name: self.listen(name) for name in ("forge", "ci")}

    def listen(self, name):
        def act(request):
            with self.lock:
                if instead := self.screen(name, request):  # from stage 5
                    return instead
                return getattr(self, name)(request)

        def answer(request):
            call = f"{request.method} {request.path}"
            self.calls.append((call, request))
            for upset in self.upsets:  # from stage 3
                if call.startswith(upset[0]):
                    self.upsets.remove(upset)
                    return upset[1](lambda: act(request))
            return act(request)

        return self.bench.http_peer(name, answer)

    def upset(self, call, play):  # from stage 3
        """The next such call is answered by `play(act)`."""
        self.upsets.append((call, play))

    def spoil(self, call, acts, answer=None):  # from stage 4
        """The next such call gets this answer, or has its connection dropped."""

        def play(act):
            if acts:
                act()
            return answer

        self.upset(call, play)

    def stall(self, call, acts_first):  # from stage 4
        gate = Gate()

        def play(act):
            answer = act() if acts_first else None
            gate.hold()
            return answer or act()

        self.upset(call, play)
        return gate

    def commit(self, base, heads):
        sha = hashlib.sha1(json.dumps([base, heads]).encode()).hexdigest()
        self.commits[sha] = base, heads
        return sha

    def push_by_hand(self, head):
        self.main = self.commit(self.main, [head])

    def ancestry(self, sha):
        return [*self.ancestry(self.commits[sha][0]), sha] if sha else []

    def heads(self, sha=None):
        """All that a commit holds, oldest first; by default, main."""
        return [head for each in self.ancestry(sha or self.main) for head in self.commits[each][1]]

    def forge(self, request):
        match request.method, request.path.split("/")[1:]:
            case "GET", ["main"]:
                return Response(200, {"sha": self.main})
            case "POST", ["merges"]:
                base, heads = request.json()["base"], request.json()["heads"]
                for index, head in enumerate(heads):
                    present = {*self.heads(base), *heads[: index + 1]}
                    if any(head in clash and clash <= present for clash in self.clashes):
                        return Response(409, {"conflict": index})
                return Response(200, {"sha": self.commit(base, heads)})
            case "POST", ["main"]:
                if request.json()["from"] != self.main:
                    return Response(409, {})
                self.main = request.json()["to"]
                return Response(200, {})
            case "GET", ["contains", sha]:
                return Response(200, {"contains": sha in self.ancestry(self.main)})
            case "GET", ["changes", number, "events"]:
                return Response(200, {"events": self.events.get(int(number), [])})
        raise AssertionError(f"the forge has no {request.method} {request.path}")

    def ci(self, request):
        if (request.method, request.path) == ("POST", "/builds"):
            self.builds.append((request.json()["ref"], request.json()["sha"]))
            return Response(201, {})
        ref = request.path.removeprefix("/builds/")
        if ref in dict(self.builds):
            return Response(200, {"reports": self.reports.get(ref, [])})
        return Response(404, {})

    @property
    def ref(self):
        return self.builds[-1][0]

    @property
    def built(self):
        """What was merged for each build, as text."""
        return [" ".join(self.commits[sha][1]) for _, sha in self.builds]


class Queue:
    """The running service. Change N's first head is hN."""

    def __init__(self, world, **options):
        self.world = world
        self.server = world.bench.serve(**options)

    def call(self, status, method, path, body=None, **fields):
        answer = self.server.request(method, path, body)
        assert answer.status == status, f"{method} {path} {body!r}: expected {status}, got {answer}"
        for name, value in fields.items():
            assert answer.json()[name] == value, f"{method} {path}: expected {fields}, got {answer}"
        return answer

    def hear(self, change, seq, kind, minute=None):
        self.call(202, "POST", "/hooks/forge", event(change, seq, kind, minute))

    def enqueue(self, *changes):
        for change in changes:
            self.hear(change, 1, f"push h{change}")
            self.hear(change, 2, "approve")

    def configure(self, batch, jobs=("test",)):  # from stage 2
        self.call(200, "PUT", "/settings", {"batch": batch, "jobs": list(jobs)})

    def report(self, status, job="test", attempt=1, ref=None):
        body = {"ref": ref or self.world.ref, "job": job, "attempt": attempt, "status": status}
        self.call(202, "POST", "/hooks/ci", body)

    def tick(self, status=200, **fields):
        self.call(status, "POST", "/tick", **fields)

    def finish(self, *statuses):
        """Give each result to the latest build in turn, with a tick after it."""
        for status in statuses:
            self.report(status)
            self.tick()

    def shows(self, change, **fields):
        self.call(200, "GET", f"/changes/{change}", **fields)

    def states(self, *changes):
        return " ".join(self.call(200, "GET", f"/changes/{n}").json()["state"] for n in changes)

    def view(self):
        return self.call(200, "GET", "/queue").json()


def fresh(bench):
    world = World(bench)
    return world, Queue(world)


def on_trial(bench, *changes):
    """A queue that has had these changes approved, and then a tick."""
    world, queue = fresh(bench)
    if len(changes) > 1:  # from stage 2
        queue.configure(len(changes))
    queue.enqueue(*changes)
    queue.tick()
    return world, queue


class QueueCase(BenchCase):
    def setUp(self):
        super().setUp()
        self.world, self.queue = fresh(self.bench)
