"""Writes a script of commands with what each should print, and runs it in one process."""

import json
import shlex


class Script:
    """`with Script(bench, "ann", "bo") as s:` creates notebooks that are named after their devices."""

    def __init__(self, bench, *devices):
        self.bench = bench
        self.steps = []
        for device in devices:
            self(f"{device} init {device}")

    def __call__(self, command, *more, **expected):
        """Gives a dictionary that holds the answer once the script has run. `error=` expects a refusal."""
        answer = {}
        self.steps.append(([*shlex.split(command), *more], expected, answer))
        return answer

    def send(self, source, *targets, only=""):  # from stage 2
        file = f"stick{len(self.steps)}"
        self(f"{source} pack {file} {only}")
        for target in targets:
            self(f"{target} unpack {file}")

    def meet(self, host, *guests):  # from stage 2
        """Afterwards they all have the same changes."""
        for guest in guests:
            self.send(guest, host)
        self.send(host, *guests)

    def __enter__(self):
        return self

    def __exit__(self, problem, *_):
        if problem:
            return
        result = self.bench.run("-", stdin="".join(json.dumps(words) + "\n" for words, _, _ in self.steps))
        lines = result.output.splitlines()
        assert result.code == 0 and len(lines) == len(self.steps), result
        for number, (line, (words, expected, answer)) in enumerate(zip(lines, self.steps, strict=True), 1):
            answer.update(json.loads(line))
            if words[1:2] == ["list"] and "notes" in answer:
                answer["ids"] = [note["id"] for note in answer["notes"]]
            for field, value in {"error": None, **expected}.items():
                fits = value is ... or answer.get(field) == value
                assert fits, f"step {number}, {words}: expected {field} {value!r}, got {answer}"
