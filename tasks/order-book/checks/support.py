"""A member's terminal."""

import json


def deals(answer):
    """Quantity, price, buyer and seller of each trade."""
    return [(t["quantity"], t["price"], t["buyer"], t["seller"]) for t in answer["trades"]]


def logged(*events):  # from stage 6
    """Greenex's lines, each with its checksum."""
    lines = []
    for event in events:
        checksum = 0
        for byte in event.encode():
            checksum ^= byte
        lines.append(f"{event}*{checksum:02X}\n")
    return "".join(lines)


class Terminal:
    def __init__(self, bench, folder="", tripwire=None):
        self.bench, self.data = bench, bench.data / folder
        self.data.mkdir(exist_ok=True)
        self.engine = bench.serve(env={"DATA_DIR": str(self.data)}, tripwire=tripwire)

    def restart(self):
        self.engine.kill()
        self.engine = self.bench.serve(env={"DATA_DIR": str(self.data)})

    def ask(self, line):
        return json.loads(self.engine.ask(line))

    def __call__(self, *lines):
        """None may be rejected. Gives the last answer."""
        for line in lines:
            answer = self.ask(line)
            assert "reject" not in answer, f"{line}: {answer}"
        return answer

    def rejects(self, reason, *lines):
        for line in lines:
            answer = self.ask(line)
            assert answer.get("reject") == reason, f"{line}: expected {reason}, got {answer}"
        return answer

    def opened(self):
        """Lists WIND, and gives each of ada, bob and cat 100 of it and 10,000 cents."""
        self(
            "LIST WIND",
            *(f"FUND {who} {what}" for who in ("ada", "bob", "cat") for what in ("WIND 100", "CASH 10000")),
        )
        return self

    def holds(self, account, asset="CASH"):
        """Free and locked."""
        amounts = self(f"BALANCE {account}")["assets"].get(asset, {"free": 0, "locked": 0})
        return amounts["free"], amounts["locked"]

    def book(self, symbol="WIND"):
        answer = self(f"BOOK {symbol}")
        return answer["bids"], answer["asks"]

    def order(self, which):
        answer = self(f"ORDER {which}")
        return answer["state"], answer["left"], answer["filled"]

    def file(self, name):  # from stage 4
        """None if the clearing house would not find it."""
        path = self.data / "clearing" / name
        return path.read_bytes().decode() if path.exists() else None
