"""The daemon's surroundings, as the checks play them."""

import json
import re
from collections import defaultdict, namedtuple  # from stage 3

from testkit import Gate  # from stage 3

ALTOS, BASSES = "altos@choir.example", "basses@choir.example"
ANN, BO, CY = "ann@example.org", "bo@example.org", "cy@example.org"
Offer = namedtuple("Offer", "ticket sender recipient message")  # from stage 3


def crlf(text):
    return text.replace("\n", "\r\n").encode()


def mail(name, *fields, author=ANN, body="Hello\n"):
    """A message whose subject and id are `name`."""
    return crlf(
        "\n".join([f"From: {author}", f"Subject: {name}", f"Message-ID: <{name}>", *fields, "", body])
    )


def report(status="Action: failed\nStatus: 5.1.1"):  # from stage 5
    return crlf(
        'From: MAILER-DAEMON\nContent-Type: multipart/report; boundary="x7"\n\n--x7\n'
        "Content-Type: message/delivery-status\n\nReporting-MTA: dns; mx\n\n"
        f"Final-Recipient: rfc822; {CY}\n{status}\n--x7--\n"
    )


class Gateway:
    def __init__(self, bench, **options):
        self.daemon = bench.serve(**options)
        self.line = self.daemon.connect()

    def twin(self):
        """Another connection to the same daemon."""
        other = object.__new__(Gateway)
        other.daemon, other.line = self.daemon, self.daemon.connect()
        return other

    def transmit(self, data):
        """The reply's code, and the text after it."""
        self.line.socket.sendall(data)
        reply = self.line.read_line()
        return int(reply[:3]), reply[4:]

    def code(self, command):
        return self.transmit(f"{command}\r\n".encode())[0]

    def do(self, *commands):
        for command in commands:
            assert (code := self.code(command)) == 250, f"{command}: got {code}"

    def get(self, command):
        code, text = self.transmit(f"{command}\r\n".encode())
        assert code == 250, f"{command}: got {code} {text}"
        return json.loads(text)

    def hand_in(self, message, to=ALTOS):
        assert self.code(f"DATA {to}") == 354
        return self.transmit(re.sub(rb"(\A|\r\n)\.", rb"\1..", message) + b".\r\n")

    def post(self, message, to=ALTOS):
        code, text = self.hand_in(message, to)
        assert code == 250, f"got {code} {text} for {message[:200]}"
        return json.loads(text)["post"]

    def open(self, name, *members):
        self.do(f"OPEN {name}", *(f"JOIN {name} {member}" for member in members))
        return self

    def states(self, *numbers, reader=BO, of=ALTOS):  # from stage 3
        return [self.get(f"TRACK {of} {number}").get(reader) for number in numbers]

    def member(self, address=BO, of=ALTOS):  # from stage 4
        return {entry["address"]: entry for entry in self.get(f"ROSTER {of}")}[address]


class Relay:  # from stage 3
    """Takes everything, unless `plans[recipient]` or `fates` holds other steps, which are used up in turn.

    A step is (whether to take the message, the bytes to answer). An answer with no CRLF is followed by
    hanging up. A Gate before a step holds the answer.
    """

    def __init__(self, bench):
        self.offers, self.taken, self.asked, self.fates = [], [], [], []
        self.plans = defaultdict(list)
        self.peer = bench.peer("relay", self._converse)

    def to(self, recipient=BO):
        return [offer for offer in self.taken if offer.recipient == recipient]

    def subjects(self, recipient=BO):
        return [
            re.search(rb"(?im)^Subject: *(\S*)", offer.message)[1].decode() for offer in self.to(recipient)
        ]

    def _converse(self, connection):
        with connection.makefile("rb") as stream:
            while (line := stream.readline()).endswith(b"\r\n"):
                verb, *words = line.decode().split()
                answer = {"SEND": self._send, "FATE": self._fate}[verb](stream, *words)
                connection.sendall(answer)
                if not answer.endswith(b"\r\n"):
                    return

    def _fate(self, _, ticket):
        self.asked.append(ticket)
        if self.fates:
            return self.fates.pop(0)
        return b"250 yes\r\n" if any(offer.ticket == ticket for offer in self.taken) else b"550 no\r\n"

    def _send(self, stream, ticket, sender, recipient):
        lines, line = [], b""
        while line != b".\r\n":
            if line.endswith(b"\r\n"):
                lines.append(line.removeprefix(b"."))
                line = b""
            if not (piece := stream.readline()):
                return b""
            line += piece
        offer = Offer(ticket, sender, recipient, b"".join(lines))
        plan = self.plans[recipient]
        gate = plan.pop(0) if plan and isinstance(plan[0], Gate) else None
        takes, answer = plan.pop(0) if plan else TAKE
        self.offers.append(offer)
        if takes:
            self.taken.append(offer)
        if gate:
            gate.hold()
        return answer


TAKE = (True, b"250 taken\r\n")  # from stage 3
LATER, NEVER = (False, b"451 busy\r\n"), (False, b"550 no such user\r\n")  # from stage 3
TAKE_AND_HANG_UP, HANG_UP = (True, b""), (False, b"")  # from stage 3


def digest_posts(message):  # from stage 4
    header, _, body = message.partition(b"\r\n\r\n")
    fence = b"--" + re.search(rb'boundary="([^"]+)"', header)[1]
    first, *parts, last = body.split(fence)
    assert (first, last) == (b"", b"--\r\n")
    assert all(part.startswith(b"\r\n\r\n") and part.endswith(b"\r\n") for part in parts)
    return [part[4:-2] for part in parts]


def choir(bench, **options):
    """A daemon with one list, of Ann, Bo and Cy."""
    return Gateway(bench, **options).open(ALTOS, ANN, BO, CY)
