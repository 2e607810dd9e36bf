"""A client of reel. A record to send is a value or a (key, value) pair."""

import json
import struct  # from stage 6
import zlib  # from stage 6


def outline(records):
    """The `records` field and the body for a batch."""
    pairs = [record if isinstance(record, tuple) else (None, record) for record in records]
    listed = []
    for key, value in pairs:
        if value is None:  # from stage 3
            listed.append({"key": key, "delete": True})
            continue
        listed.append(({} if key is None else {"key": key}) | {"size": len(value)})
    return listed, b"".join(value or b"" for _, value in pairs)


def frame(op, body=b"", **fields):
    """`origin` is sent as `from`."""
    header = {"from" if name == "origin" else name: value for name, value in fields.items()}
    return json.dumps({"op": op, **({"bytes": len(body)} if body else {}), **header}).encode() + b"\n" + body


def append_step(log, *records, **fields):  # from stage 2
    listed, body = outline(records)
    return {"op": "append", "log": log, "records": listed, **fields}, body


def mark_step(log, group, offset, **fields):  # from stage 2
    return {"op": "mark", "log": log, "group": group, "offset": offset, **fields}, b""


def includes(answer, **expected):
    assert {name: answer.get(name) for name in expected} == expected, f"got {str(answer)[:400]}"


class Reel:
    def __init__(self, process):
        self.process = process
        self.link = process.connect()

    def another(self):
        return Reel(self.process)

    def receive(self):
        """The next answer, with its body under "body"."""
        answer = json.loads(self.link.read_line())
        return {**answer, "body": self.link.read(answer.get("bytes", 0))}

    def send(self, op, body=b"", **fields):
        self.link.socket.sendall(frame(op, body, **fields))
        return self.receive()

    def ok(self, op, body=b"", **fields):
        answer = self.send(op, body, **fields)
        assert answer["ok"] is True, f"{op} {str(fields)[:200]}: {answer}"
        return answer

    def refused(self, error, op, body=b"", **fields):
        answer = self.send(op, body, **fields)
        includes(answer, ok=False, error=error)
        return answer

    def append(self, log, *records, **fields):
        listed, body = outline(records)
        return self.ok("append", body, log=log, records=listed, **fields)

    def atomic(self, *steps):  # from stage 2
        return self.send("atomic", b"".join(body for _, body in steps), steps=[step for step, _ in steps])

    def read(self, log, **fields):
        """(offset, key, value) for each record."""
        answer, found, position = self.ok("read", log=log, **fields), [], 0
        for record in answer["records"]:
            value = answer["body"][position : position + record["size"]]
            if record.get("delete"):  # from stage 3
                value = None
            found.append((record["offset"], record["key"], value))
            position += record["size"]
        assert position == len(answer["body"])
        return found

    def marks(self, log):  # from stage 2
        return {name: (at["offset"], at["lag"]) for name, at in self.ok("groups", log=log)["groups"].items()}


def start(bench, *logs, **options):
    reel = Reel(bench.serve(**options))
    for log in logs:
        reel.ok("create", log=log)
    return reel


def spool_entry(number, key, value, seconds=1_700_000_000):  # from stage 6
    entry = struct.pack(">QIHI", number, seconds, len(key), 2**32 - 1 if value is None else len(value))
    entry += key + (value or b"")
    return entry + zlib.crc32(entry).to_bytes(4)
