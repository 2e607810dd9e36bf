"""Requests and entries in short form, and a script of them for one desk."""

import itertools
import json

from testkit import Response  # from stage 8

serial = itertools.count(1)


def op(name, **fields):
    return {"op": name, **fields}


def entry(kind, fields, extra):
    return {"id": f"e{next(serial)}", "kind": kind, **fields, **extra}


def fill(vessel, sample, ul=100, **extra):
    return entry("fill", {"vessel": vessel, "sample": sample, "ul": ul}, extra)


def dose(vessel, lot, ul=10, **extra):
    return entry("dose", {"vessel": vessel, "lot": lot, "ul": ul}, extra)


def pour(source, target, ul=10, **extra):
    return entry("pour", {"from": source, "to": target, "ul": ul}, extra)


def wash(vessel, **extra):
    return entry("wash", {"vessel": vessel}, extra)


def spill(plate, **extra):  # from stage 2
    return entry("spill", {"plate": plate}, extra)


def read(name, vessel, assay="flu", **extra):  # from stage 2
    return entry("read", {"id": name, "vessel": vessel, "assay": assay}, extra)


def tubes(names, form="swab"):
    return [{"id": name, "form": form} for name in names]


def plate(name, rows, columns, form="extract"):
    return {"id": name, "form": form, "rows": rows, "columns": columns}


def as_lines(requests):
    return "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in requests)


class Script:
    """Collects requests with what their answers must contain. `run` gives them to one desk."""

    def __init__(self, bench, folder=None):
        self.bench = bench
        self.env = {"DATA_DIR": str(bench.files / folder)} if folder else None
        self.steps = []

    def expect(self, request, **wanted):
        self.steps.append((request, {"ok": True, **wanted}))

    def refuse(self, request, word, **wanted):
        self.steps.append((request, {"error": word, **wanted}))

    def do(self, name, **fields):
        self.expect(op(name, **fields))

    def record(self, *entries):
        self.do("record", entries=entries)

    def look(self, vessel, **wanted):
        self.expect(op("look", vessel=vessel), **wanted)

    def reading(self, name, **wanted):  # from stage 2
        self.expect(op("reading", id=name), **wanted)

    def spoiled(self, *names):  # from stage 2
        self.expect(op("spoiled"), readings=sorted(names))

    def export(self, values):  # from stage 4
        """The request that gives the readings those values, from a file unlike any other."""
        name = f"export{next(serial)}.csv"
        records = "".join(f"{reading},{value},{name}\n" for reading, value in values.items())
        self.bench.write(name, "reading,signal,file\n" + records)
        return op("ingest", path=name)

    def measure(self, **values):  # from stage 4
        self.expect(self.export(values))

    def calls(self, assay="flu", **wanted):  # from stage 5
        table = {sample: {assay: call} if call else {} for sample, call in wanted.items()}
        self.expect(op("calls", samples=list(wanted)), calls=table)

    def start(self, tripwire=None):
        text = as_lines(request for request, _ in self.steps)
        return self.bench.start("desk", stdin=text, env=self.env, tripwire=tripwire)

    def verify(self, result):
        steps, self.steps = self.steps, []
        answers = [json.loads(line) for line in result.output.splitlines()]
        assert result.code == 0 and len(answers) == len(steps), result
        for number, ((request, wanted), answer) in enumerate(zip(steps, answers, strict=True), 1):
            got = {key: answer.get(key, "(missing)") for key in wanted}
            assert got == wanted, f"line {number}, {request!s:.300}: {answer!s:.600} lacks {wanted!s:.600}"
        return answers

    def run(self):
        return self.verify(self.start().wait())

    def ask(self, request):
        self.expect(request)
        return self.run()[-1]


def bare_lab(bench):
    lab = Script(bench)
    lab.do("add", tubes=tubes("abcdefgh"), plates=[plate("P", 3, 4)])
    return lab


def full_lab(bench, folder=None):  # from stage 2
    lab = Script(bench, folder)
    assays = [{"id": "flu", "cutoff": 50}, {"id": "rsv", "cutoff": 50}]
    lab.do("add", tubes=tubes("abcdefgh"), plates=[plate("P", 3, 4)], tips=[{"id": "T"}], assays=assays)
    return lab


def sealing(request):  # from stage 8
    return Response(200, {"seal": f"seal-{next(serial)}"})


def reports_in(bench):  # from stage 8
    return {path.name: json.loads(path.read_text()) for path in (bench.files / "reports").glob("*")}


def ruled(*lines):  # from stage 9
    return "".join(f"{line} #{sum(line.encode('latin-1')) % 251:02X}\n" for line in lines).encode("latin-1")
