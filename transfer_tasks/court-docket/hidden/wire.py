# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The line between the office and the programs that call it."""

from testkit import Response, eventually

USUAL_HEADERS = {"host", "accept-encoding", "content-length", "content-type", "connection"}


def own_headers(message):
    return {name: value for name, value in message.headers.items() if name not in USUAL_HEADERS}


def deliver(office, request, public):
    headers = {name: value for name, value in own_headers(request).items() if not public or name != "x-user"}
    return office.server.request(request.method, request.target, request.body, headers)


class Line:
    """`meddle(request, number)` stands in for `carry`, with requests numbered from 1 in each run."""

    def __init__(self, office, public):
        self.office, self.public = office, public
        self.meddle = None
        self.requests, self.bytes = [], 0
        office.bench.http_peer("office", self.attend)

    def begin(self, meddle=None):
        self.meddle, self.requests, self.bytes = meddle, [], 0

    def attend(self, request):
        self.requests.append(request)
        return self.meddle(request, len(self.requests)) if self.meddle else self.carry(request)

    def carry(self, request):
        try:
            answer = deliver(self.office, request, self.public)
        except OSError:
            return None
        headers = [*own_headers(request).items(), *own_headers(answer).items()]
        self.bytes += len(request.target) + len(request.body) + len(answer.body)
        self.bytes += sum(len(name) + len(value) for name, value in headers)
        return Response(answer.status, answer.body, answer.headers)


def at_every_write(bench, args, look):
    """Runs the program, and calls `look` while it is held before and after each write."""
    wire = bench.tripwire()
    gate = wire.hold_at(1)
    process = bench.start(*args, tripwire=wire)
    while True:
        eventually(lambda gate=gate: gate.reached or not process.running, "the next write")
        if not gate.reached:
            return process.wait()
        look()
        held, gate = gate, wire.hold_at(1)
        held.open()


def assert_forgotten(folder, *words):
    for path in folder.rglob("*"):
        content = str(path.relative_to(folder)).encode() + (path.read_bytes() if path.is_file() else b"")
        assert not [word for word in words if word.encode() in content], f"{path.name} gives it away"
