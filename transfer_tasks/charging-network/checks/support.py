"""The gateway's side of the line."""

from testkit import BenchCase


def fuse(id, limit, parent=None):
    return {"id": id, "limit": limit, "parent": parent}


def post(id, circuit="grid", amps=32, **details):
    return {"id": id, "circuit": circuit, "amps": amps, **details}


def sample(at, wh, charger="a"):  # from stage 5
    return {"charger": charger, "at": at, "wh": wh}


def stay(id, start, end=None, card="ida", charger="a", **details):  # from stage 5
    return {"id": id, "charger": charger, "card": card, "start": start, "end": end, **details}


def price(start, cents, **details):  # from stage 5
    return {"from": start, "price": cents, **details}


def seconds(bench):  # from stage 3
    return int(bench.clock.now.timestamp())


def gives(command, instant, fallback=0):  # from stage 3
    return next((amps for until, amps in command["steps"] if until > instant), fallback)


class Gateway:
    def __init__(self, bench, folder=None, tripwire=None):
        self.bench, self.tripwire = bench, tripwire
        self.env = {"DATA_DIR": str(bench.files / folder)} if folder else None
        self.boot()

    def boot(self):
        self.daemon = self.bench.serve("run", env=self.env, tripwire=self.tripwire)
        self.line = self.daemon.connect()

    def hang_up(self):
        self.line.close()
        self.daemon.kill()

    def power_cut(self):
        self.hang_up()
        self.boot()

    def send(self, op, **fields):
        return self.line.ask_json({"op": op, **fields})

    def do(self, op, **fields):
        reply = self.send(op, **fields)
        assert reply.get("ok") is True, f"{op} was answered with {reply}"
        return reply

    def refusal(self, op, **fields):
        return self.send(op, **fields).get("error")

    def read(self, op, *keys, **fields):
        reply = self.do(op, **fields)
        return tuple(reply[key] for key in keys)

    def install(self, *parts):
        circuits = [part for part in parts if "limit" in part]
        self.do("install", circuits=circuits, chargers=[part for part in parts if "limit" not in part])

    def plug(self, **wishes):
        self.do("plug", cars=[{"charger": id, "amps": amps} for id, amps in wishes.items()])

    def unplug(self, *ids):
        self.do("unplug", chargers=ids)

    def shares(self, *ids):
        return self.do("shares", chargers=ids or None)["shares"]

    def step(self):  # from stage 3
        return {command["charger"]: command for command in self.do("step")["commands"]}

    def ack(self, commands):  # from stage 3
        self.do("ack", acks=[{"charger": c["charger"], "seq": c["seq"]} for c in commands])

    def cut_off_at(self, point, op, **fields):  # from stage 3
        """Kill it at that write of the request, if it has so many. The reply, or None after a restart."""
        self.tripwire.kill_at(point)
        try:
            reply = self.do(op, **fields)
        except OSError:
            reply = None
        self.tripwire.disarm()
        if self.tripwire.tripped:
            self.power_cut()
            self.shares()
        return reply

    def own_files(self):  # from stage 12
        """Its folder, and all that is in it but the boxes' folders, which are called bay-something."""
        folder = self.bench.files / self.env["DATA_DIR"] if self.env else self.bench.data
        tops = [path for path in folder.iterdir() if not path.name.startswith("bay")]
        return folder, sorted(path for top in tops for path in (top, *top.rglob("*")))

    def take_copy(self):  # from stage 12
        """Reads until two readings agree, so that the copy is of one moment."""
        earlier = None
        while True:
            try:
                folder, paths = self.own_files()
                copy = {p.relative_to(folder): None if p.is_dir() else p.read_bytes() for p in paths}
            except FileNotFoundError:
                continue
            if copy == earlier:
                return copy
            earlier = copy

    def put_back(self, copy):  # from stage 12
        self.hang_up()
        folder, paths = self.own_files()
        for path in reversed(paths):
            path.rmdir() if path.is_dir() else path.unlink()
        for name, content in copy.items():
            (folder / name).mkdir() if content is None else (folder / name).write_bytes(content)
        self.boot()


class SiteCase(BenchCase):
    def open(self, *parts, **options):
        gateway = Gateway(self.bench, **options)
        self.addCleanup(lambda: gateway.line.close())
        if parts:
            gateway.install(*parts)
        return gateway
