"""A project for kiln to build. Its commands log their runs in the folder `watch`."""

import json

from testkit import BenchCase, eventually


def step(run, inputs="", out="", **more):
    return {"run": run, "in": inputs.split(), "out": out.split(), **more}


def join(inputs, out, first=":"):
    """A step that concatenates its inputs."""
    return step(f"{first}; cat {inputs} > {out}", inputs, out)


def log(word):
    return f'echo {word} >> "$WATCH/log"'


def gate(word):  # from stage 3
    """Log the word, then wait until the test opens the gate of that name."""
    return f'{log(word)}; until [ -e "$WATCH/{word}" ] || [ ! -d "$WATCH" ]; do sleep 0.03; done'


def statuses(result):
    steps = result.json().get("steps")
    assert isinstance(steps, dict) and result.code == int("failed" in steps.values()), result
    return steps


class Site:
    def __init__(self, bench, steps=None, **sources):
        self.bench = bench
        bench.env["WATCH"] = str(bench.write("watch/log", "").parent)
        if steps is not None:
            self.define(steps)
        self.save(**sources)

    def define(self, steps):
        self.bench.write("build.json", json.dumps({"steps": steps}))

    def save(self, **files):
        for name, content in files.items():
            self.bench.write(name, content)

    def __getitem__(self, path):
        file = self.bench.files / path
        return file.read_text() if file.exists() else None

    def build(self, *words, **expected):
        """The statuses, which must be exactly the expected ones if any are given."""
        got = statuses(self.bench.run("build", *words))
        assert not expected or got == expected, f"expected {expected}, got {got}"
        return got

    def plan(self, *words):  # from stage 2
        return statuses(self.bench.run("plan", *words))

    def prune(self, days):  # from stage 2
        result = self.bench.run("prune", days)
        assert result.code == 0, result
        return result.json()["forgotten"]

    def refusal(self, *words):
        result = self.bench.run(*words)
        assert result.code == 2, result
        return result.json()

    def convert(self, text):  # from stage 6
        result = self.bench.run("convert", self.bench.write("Makefile", text).name)
        assert result.code == 0, result
        self.bench.write("build.json", result.output)
        return result.json()["steps"]

    @property
    def logged(self):
        return self["watch/log"].split()

    def await_log(self, process, *words):  # from stage 3
        eventually(lambda: set(words) <= set(self.logged) or not process.running, f"{words} in the log")
        assert set(words) <= set(self.logged), process.wait()

    def open(self, *gates):  # from stage 3
        for name in gates:
            self.bench.write(f"watch/{name}", "")

    def stored_bytes(self):  # from stage 2
        return sum(file.stat().st_size for file in self.bench.data.rglob("*") if file.is_file())


class SiteCase(BenchCase):
    def setUp(self):
        super().setUp()
        self.site = Site(self.bench, {"one": join("src", "mid"), "two": join("mid", "end")}, src="A")
