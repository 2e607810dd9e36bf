"""A small network of lockers, and the people who talk to it."""

from testkit import BenchCase

OFFICE_KEY = "made-up-for-these-checks-only"


class Party:
    """One connection."""

    def __init__(self, server, key=None, id=None):
        self.line, self.key, self.id = server.connect(), key, id
        self.server = server
        if key:
            self.yes("login", key=key)

    def say(self, verb, /, **fields):
        return self.line.ask_json([verb, fields])

    def yes(self, verb, /, **fields):
        answer = self.say(verb, **fields)
        assert answer[0] == "yes", f"{verb} {fields}: {answer}"
        return answer[1]

    def no(self, why, verb, /, **fields):
        answer = self.say(verb, **fields)
        assert answer == ["no", why], f"{verb} {fields}: expected {why}, got {answer}"

    def spawn(self, verb, /, **fields):
        """Ask for a key, and log in with it on a new connection."""
        made = self.yes(verb, **fields)
        return Party(self.server, made["key"], made.get("id", self.id))

    def reserve(self, parcel, size="S", site="mill"):
        return self.yes("reserve", site=site, parcel=parcel, size=size)

    def drop(self, parcel, size="S", site="mill"):
        return self.yes("deposit", hold=self.reserve(parcel, size, site)["hold"])

    def state(self, parcel):
        return self.yes("track", parcel=parcel)["state"]

    def report(self, *seen):  # from stage 4
        """Each is (boot, seq, the answer that gave the door and opening, what the sensor sees)."""
        reports = [
            {"boot": boot, "seq": seq, "door": at["door"], "opening": at["opening"], "sees": sees}
            for boot, seq, at, sees in seen
        ]
        self.yes("report", reports=reports)


class Network:
    """The sites mill and quay, a courier of the carrier dpx, and a kiosk at mill."""

    def __init__(self, bench, doors="SSS", sensors=False):
        self.bench = bench
        bench.env["HEAD_OFFICE_KEY"] = OFFICE_KEY
        self.server = bench.serve()
        self.office = Party(self.server, OFFICE_KEY)
        for site in ("mill", "quay"):
            self.office.yes("add_site", site=site, doors=doors)
        self.van = self.office.spawn("new_key", carrier="dpx")
        self.kiosk = self.office.spawn("new_key", site="mill")
        if sensors:  # from stage 4
            self.office.yes("fit_sensors", site="mill")

    def restart(self):
        self.server.kill()
        self.server = self.bench.serve()
        self.office, self.van, self.kiosk = (
            Party(self.server, party.key, party.id) for party in (self.office, self.van, self.kiosk)
        )

    def doors(self, site="mill"):
        return " ".join(self.office.yes("doors", site=site)["doors"])

    def wait(self, **amount):  # from stage 2
        """Gives the new time."""
        self.bench.clock.advance(**amount)
        return self.bench.clock.now.timestamp()


class NetworkCase(BenchCase):
    def setUp(self):
        super().setUp()
        self.net = Network(self.bench)
        self.office, self.van, self.kiosk = self.net.office, self.net.van, self.net.kiosk
