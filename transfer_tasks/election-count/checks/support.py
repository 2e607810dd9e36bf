"""Shorthand for the checks."""

import itertools
import json

from testkit import BenchCase

HARBOUR = ["ann bob", "ann bob", "ann cy", "ann cy", "ann cy", "ann", "bob", "cy", "cy", "-"]


def box_text(name, papers):
    """Papers are a list, numbered from 1, or a map from serial."""
    numbered = papers if isinstance(papers, dict) else dict(enumerate(papers, 1))
    lines = "".join(f"{serial}: {choices}\n" for serial, choices in numbered.items())
    return f"box {name}\n{lines}end {len(numbered)}\n"


class ElectionCase(BenchCase):
    def setUp(self):
        super().setUp()
        self.file_numbers = itertools.count(1)

    def scan(self, **boxes):
        name = f"scan{next(self.file_numbers)}.txt"
        self.bench.write(name, "".join(box_text(box, papers) for box, papers in boxes.items()))
        return name

    def batch(self, *commands):
        result = self.bench.run("batch", stdin="\n".join(commands) + "\n")
        self.assertEqual(result.code, 0, result)
        return [json.loads(line) for line in result.stdout.splitlines()]

    def in_harbour(self, *commands):
        """The answers, in a contest for two seats with the papers of HARBOUR in the box `hall`."""
        answers = self.batch(
            "contest harbour 2 ann bob cy", f"load harbour {self.scan(hall=HARBOUR)}", *commands
        )
        self.assertEqual(answers[1].get("papers"), 10, answers)
        return answers[2:]

    def assert_has(self, answer, **fields):
        self.assertEqual({name: answer.get(name, answer) for name in fields}, fields)
