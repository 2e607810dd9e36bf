"""Compiling many small sources with one start of the program."""

import json

MARK = "‸"  # stands in a source just before the character at which an error is expected


def lines_of(bench, *arguments):
    result = bench.run(*arguments)
    lines = [json.loads(line) for line in result.output.splitlines()]
    assert lines and result.code == any("error" in line for line in lines), result
    return lines


def put(bench, files):
    for name, source in files.items():
        bench.write(name, source.replace(MARK, "") if isinstance(source, str) else source)


def same(got, expected):
    """Unlike ==, this tells true from 1."""
    got, expected = (json.dumps(value, sort_keys=True) for value in (got, expected))
    assert got == expected, f"expected {expected[:1000]}, got {got[:1000]}"


class Error:
    """The expected fields of an error. Its position is that of the mark, if the source has one."""

    def __init__(self, kind, **fields):
        self.fields = {"kind": kind, **fields}

    def check(self, line, name="", source=""):
        expected = self.fields
        if isinstance(source, str) and MARK in source:
            rows = source.removeprefix("\ufeff").partition(MARK)[0].split("\n")
            expected = {"file": name, "line": len(rows), "column": len(rows[-1]) + 1} | expected
        got = line.get("error", {})
        assert {key: got.get(key) for key in expected} == expected, (
            f"{source!r}: expected {expected}, got {line}"
        )


SYNTAX, DUPLICATE = Error("syntax"), Error("duplicate")
TYPE = Error("type")  # from stage 2
MISSING = Error("missing")  # from stage 3


def expect(bench, outcomes, files=None, suffix="cfg", command="compile"):
    """`outcomes` maps each source to its value or Error. `files` are written too."""
    sources = {f"t{number}.{suffix}": source for number, source in enumerate(outcomes)}
    put(bench, sources | (files or {}))
    for (name, source), line in zip(sources.items(), lines_of(bench, command, *sources), strict=True):
        if isinstance(outcome := outcomes[source], Error):
            outcome.check(line, name, source)
        else:
            assert "error" not in line, f"{source[:300]!r}: {line}"
            same(line["value" if command == "compile" else command], outcome)
