"""Callers and the API. The clock starts at 2030-01-07T09:00:00Z."""

import http.client
from collections import namedtuple

from plumbing import connect

Seen = namedtuple("Seen", "method target headers")


class Proxy:
    def __init__(self, bench, **options):
        self.process = bench.serve(**options)
        self.request = self.process.request

    def own(self, method, path, content=None):
        response = self.request(method, f"/_quota/{path}", content)
        assert response.status == 200, f"{method} {path}: {response}"
        return response.json() if response.body else None

    def plan(self, customer="acme", *, minute=None, day=None, month=None, inflight=None, **more):
        limits = {"minute": minute, "day": day, "month": month, "inflight": inflight}
        self.own(
            "PUT",
            f"customers/{customer}",
            {"limits": {k: v for k, v in limits.items() if v is not None}, **more},
        )
        return self

    def usage(self, customer="acme"):
        return self.own("GET", f"customers/{customer}/usage")

    def used(self, kind="day", customer="acme"):
        return self.usage(customer)[kind]["used"]

    def days(self, first, last, customer="acme"):  # from stage 2
        days = self.own("GET", f"customers/{customer}/days?from={first}&to={last}")["days"]
        return [days[day] for day in sorted(days)]

    def call(self, customer="acme", method="GET", units=None):
        """The status, or with a Retry-After the status and the seconds."""
        headers = {"X-Customer": customer} | ({} if units is None else {"X-Max-Units": str(units)})
        response = self.request(method, "/v1/geocode", None, headers)
        wait = response.headers.get("retry-after")
        return response.status if wait is None else (response.status, int(wait))

    def begin(self, method="GET", target="/v1/export", headers=(), length=None):  # from stage 5
        """A connection on which only the head of a request by acme has been sent."""
        client = http.client.HTTPConnection("localhost")
        client.sock = connect(self.process.address, 60)
        client.putrequest(method, target)
        for name, value in [
            ("X-Customer", "acme"),
            *headers,
            *([("Content-Length", length)] if length else []),
        ]:
            client.putheader(name, value)
        client.endheaders()
        return client

    def upload_log(self, log, name="berlin", zone="UTC"):  # from stage 6
        answer = self.own("PUT", f"imports/{name}?zone={zone}", log)
        return answer["calls"], answer["bad"], answer["first_bad"]


def reply(status=200, units=None, body=b"ok", headers=""):
    headers += "" if units is None else f"X-Units: {units}\r\n"  # from stage 4
    return f"HTTP/1.1 {status} Whatever\r\n{headers}Content-Length: {len(body)}\r\n\r\n".encode() + body


HANG_UP = b""  # from stage 4


class Api:
    """Uses up `script`, a step for each call, and after that answers 200.

    A step is the bytes to answer, or a function of the socket and its stream that takes over after the head.
    """

    def __init__(self, bench, *script):
        self.script, self.receipts = list(script), {}
        self.calls, self.bodies, self.asked = [], [], []
        self.peer = bench.peer("api", self._serve)

    def ids(self):  # from stage 4
        return [call.headers["X-Call-Id"] for call in self.calls]

    def _serve(self, connection):
        with connection.makefile("rb") as stream:
            if not (words := stream.readline().decode().split()):
                return
            seen = Seen(*words[:2], http.client.parse_headers(stream))
            if seen.target.startswith("/_receipts/"):
                self.asked.append(call := seen.target.removeprefix("/_receipts/"))
                step = self.receipts.get(call, reply(404))
            else:
                self.calls.append(seen)
                step = self.script.pop(0) if self.script else reply()
            if callable(step):
                step(connection, stream)
            else:
                self.bodies.append(stream.read(int(seen.headers.get("Content-Length", 0))))
                connection.sendall(step)
