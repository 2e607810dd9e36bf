"""Feeds, and a supplier who sends them."""

import json

HEAD = "sku,title,price,stock\n"


def feed(*rows):
    return HEAD + "".join(f"{row}\n" for row in rows)


def changes(*rows):  # from stage 4
    return "action," + feed(*rows)


def detail(sku, cents="100", stock="1", title="Thing"):  # from stage 5
    return f"D{sku:<12}{cents:>8}{stock:>5}{title}"


def stockline(run, *lines, total=None):  # from stage 5
    details = [line for line in lines if line.startswith("D")]
    total = sum(int(line[13:21]) for line in details) if total is None else total
    return "\r\n".join([f"H{run:06}", *lines, f"T{len(details):06}{total:012}", ""]).encode("cp1252")


def counts(result):
    """Edition, added, changed and removed."""
    assert result.code == 0, result
    return tuple(result.json()[name] for name in ("edition", "added", "changed", "removed"))


def error(result):
    assert result.code == 1, result
    return result.json()["error"]


def problems(result):
    """Each as `LINE KIND`, or `LINE FIELD` for a bad value."""
    assert error(result) == "rejected", result
    return [
        f"{p['line']} {p['field'] if p['kind'] == 'value' else p['kind']}" for p in result.json()["problems"]
    ]


def as_items(lines):
    return [(item["sku"], item["title"], item["cents"], item["stock"]) for item in map(json.loads, lines)]


class Supplier:
    def __init__(self, bench, name="acme"):
        self.bench, self.name = bench, name
        self.shop_file = bench.data / "shop" / f"{name}.jsonl"  # from stage 3

    def send(self, command, content, *options, **how):
        self.bench.write("feed", content)
        return self.bench.run(command, self.name, "feed", *options, **how)

    def load(self, content, *options):
        return self.send("load", content, *options)

    def amend(self, content, *options):  # from stage 4
        return self.send("amend", content, *options)

    def status(self):
        answer = self.bench.run("status", self.name).json()
        return answer.get("error") or (answer["edition"], answer["items"])

    def export(self):
        result = self.bench.run("export", self.name)
        assert result.code == 0, result
        return as_items(result.output.splitlines())

    def shop(self):  # from stage 3
        """The edition and items in the shop's file, which must be whole."""
        heading, *lines = self.shop_file.read_bytes().splitlines()
        assert json.loads(heading)["items"] == len(lines)
        return json.loads(heading)["edition"], as_items(lines)


def stocked(bench, *rows):
    """A supplier at edition 1."""
    acme = Supplier(bench)
    assert counts(acme.load(feed(*rows or ["A,Axe,1,5"])))[0] == 1
    return acme
