"""Requests to the store, each paired with what its answer must hold."""

import hashlib  # from stage 3
import json

ROOT = "root-token-for-the-checks"
ALL = ["read", "write", "share"]  # from stage 2


def op(word, want=None, by=ROOT, **fields):
    """`want` is a refusal word, or fields of a successful answer."""
    return {"op": word, "token": by, **fields}, want or {}


def put(path, value="v", want=None, **more):
    return op("put", want, path=path, value=value, **more)


def get(path, want=None, **more):
    return op("get", want, path=path, **more)


def grant(name, scope, want=None, **more):  # from stage 2
    return op("grant", want, name=name, scope=scope, **more)


def move(source, target, want=None, **more):  # from stage 4
    return op("move", want, to=target, **{"from": source}, **more)


def ls(folder, paths, **more):
    return op("list", {"paths": paths}, folder=folder, **more)


INIT = op("init")


def script(*steps):
    return "".join(json.dumps(request) + "\n" for request, _ in steps)


def answers(result):
    assert result.code == 0, result
    return [json.loads(line) for line in result.output.splitlines()]


def send(bench, *steps):
    return answers(bench.run(stdin=script(*steps)))


def play(bench, *steps):
    """Runs the steps in one process, checks each answer, and gives what was issued."""
    issued = []
    for (request, want), got in zip(steps, send(bench, *steps), strict=True):
        wanted = {"refused": want} if isinstance(want, str) else {"refused": None, **want}
        assert {field: got.get(field) for field in wanted} == wanted, f"{request}: wanted {want}, got {got}"
        if request["op"] in ("grant", "rotate") and "refused" not in got:  # from stage 2
            issued.append(got["token"])
    return issued


def audit(bench):  # from stage 3
    """The log's entries, checked as the auditors would."""
    link, entries = "0" * 64, []
    for line in (bench.data / "audit.log").read_text().splitlines():
        link = hashlib.sha256((link + line[65:]).encode()).hexdigest()
        assert line[:65] == link + " ", f"the chain breaks at {line}"
        entries.append(json.loads(line[65:]))
        assert entries[-1]["seq"] == len(entries)
    return entries
