"""The operator, a tenant, and the tenant's customers."""

import hmac

from testkit import Gate, Response, background

OPERATOR = "operator-key-for-tests"
COLUMNS = "at,ref,topic,result,payload\n"  # from stage 6


def expect(status, response):
    assert response.status == status, response
    return response.json() if response.body else None


def denial(response):
    return f"{response.status} {response.json().get('error')}"


def signature(request, *secrets):
    signed = request.headers["relay-time"].encode() + b"." + request.body
    return ",".join(hmac.new(secret.encode(), signed, "sha256").hexdigest() for secret in secrets)


class Receiver:
    """Follows its script, a step for each request, and then behaves well.

    A step is a status, a Response, None to hang up, or (gate, step). It acts on a POST that it
    answers with 2xx or hangs up on.
    """

    def __init__(self, script):
        self.script = list(script)
        self.requests = []
        self.acted = []

    def __call__(self, request):
        self.requests.append(request)
        known = request.method == "POST" or request.path in [f"/hook/{event['id']}" for event in self.acted]
        step = self.script.pop(0) if self.script else 200 if known else 404
        gate, step = step if isinstance(step, tuple) else (None, step)
        answer = Response(step) if isinstance(step, int) else step
        if request.method == "POST" and (answer is None or answer.status < 300):
            self.acted.append(request.json())
        if gate:
            gate.hold()
        return answer

    @property
    def methods(self):  # from stage 2
        return " ".join(request.method for request in self.requests)

    @property
    def got(self):
        return [event["data"] for event in self.acted]


class Relay:
    """A server with one tenant. Calls go to the newest server, with that tenant's first key."""

    def __init__(self, bench):
        self.bench = bench
        bench.env["OPERATOR_KEY"] = OPERATOR
        self.add_server()
        self.key = self.tenant("shoply")

    def add_server(self, **options):
        self.server = self.bench.serve(**options)

    def restart(self):
        self.server.kill()
        self.add_server()

    def call(self, line, body=None, key=None):
        return self.server.request(*line.split(), body, {"Authorization": f"Bearer {key or self.key}"})

    def tenant(self, name):
        return expect(201, self.call("POST /tenants", {"name": name}, OPERATOR))["key"]

    def receiver(self, *script, peer="acme", key=None, up=True, **fields):
        receiver = Receiver(script)
        made = expect(201, self.call("POST /endpoints", {"peer": peer, "topics": ["*"], **fields}, key))
        receiver.path, receiver.secret = f"/endpoints/{made['id']}", made["secret"]
        if up:
            self.bench.http_peer(peer, receiver)
        return receiver

    def offer(self, data, topic="order.paid", key=None, **fields):
        return self.call("POST /events", {"topic": topic, "data": data, **fields}, key)

    def publish(self, data, **fields):
        return expect(202, self.offer(data, **fields))["id"]

    def numbered(self, *numbers, stream="s", **fields):  # from stage 3
        return [self.publish(f"{stream}{seq}", stream=stream, seq=seq, **fields) for seq in numbers]

    def stream(self, key=None):  # from stage 3
        answer = expect(200, self.call("GET /streams/s", key=key))
        return answer["next"], answer["held"]

    def pump(self, after=0):
        if after:
            self.bench.clock.advance(seconds=after)
        return expect(200, self.call("POST /pump", key=OPERATOR))["attempts"]

    def stall(self, receiver, step, after=0):  # from stage 4
        """Start a pump whose next request hangs. Calling the result lets it end with `step`."""
        gate = Gate()
        receiver.script.insert(0, (gate, step))
        pump = background(lambda: self.pump(after))
        gate.wait()

        def finish():
            gate.open()
            pump.result()

        return finish

    def states(self, receiver):
        listed = expect(200, self.call(f"GET {receiver.path}/deliveries"))["deliveries"]
        return [f"{delivery['state']} {delivery['attempts']}" for delivery in listed]

    def replay(self, receiver, event):  # from stage 2
        return self.call(f"POST {receiver.path}/deliveries/{event}/replay")

    def mint(self, *scopes, key=None, **fields):  # from stage 5
        return expect(201, self.call("POST /keys", {"scopes": scopes, **fields}, key))

    def rotate(self, receiver, overlap):  # from stage 5
        return expect(200, self.call(f"POST {receiver.path}/rotate", {"overlap": overlap}))["secret"]

    def backlog(self, receiver, text):  # from stage 6
        report = expect(200, self.call(f"POST {receiver.path}/backlog", text))
        return report["queued"], report["done"], report["rejected"]
