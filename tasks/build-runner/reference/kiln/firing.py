"""One step: finding its inputs, judging it, and running it."""

import sys
from pathlib import Path

from kiln.project import Project, Step, inside
from kiln.shelf import Marks, Shelf, digest, discard, examine, lay

Contents = dict[str, tuple[str, bytes]]


class Firing:
    def __init__(self, project: Project, shelf: Shelf) -> None:
        self.project = project
        self.shelf = shelf
        self.made: Marks = {}  # the outputs of the steps that are up to date

    def _content(self, path: str) -> tuple[str, bytes]:
        if path in self.made:
            return self.made[path], self.shelf.blob(self.made[path])
        return examine(Path(path))

    def discover(self, step: Step) -> tuple[list[str], bool]:
        """The inputs that can be known so far, and whether all the lists read were sound."""
        paths, lists, sound = list(step.inputs), list(step.lists), True
        for path in lists:  # grows as lists name others
            if path in self.project.maker and path not in self.made:
                continue
            mark, text = self._content(path)
            sound &= bool(mark)
            try:
                for line in filter(None, map(str.strip, text.decode().split("\n"))):
                    named = inside(line.removeprefix("@"))
                    if not line.startswith("@"):
                        paths.append(named)
                    elif named not in lists:
                        lists.append(named)
            except ValueError:
                sound = False
        return paths + lists, sound

    def _gather(self, step: Step) -> tuple[str, Contents]:
        """The recipe's digest, which is empty if the step cannot run, and the very bytes behind it."""
        paths, sound = self.discover(step)
        found = {path: content for path in paths if (content := self._content(path))[0]}
        recipe = digest([step.command, step.outputs, {path: found[path][0] for path in found}])
        return recipe if sound and found.keys() >= set(step.inputs) else "", found

    def predict(self, step: Step) -> str:
        recipe, _ = self._gather(step)
        if not recipe or not (marks := self.shelf.recall(recipe)):
            return "run"
        self.made.update(marks)
        return "fresh" if self.shelf.delivered(marks) else "restore"

    def update(self, step: Step) -> str:
        with self.shelf.lock("step", step.name):
            self.shelf.repair()  # the last holder may have been killed
            recipe, inputs = self._gather(step)
            if not recipe:
                return "failed"
            remembered = self.shelf.recall(recipe)
            marks = remembered or self._run(step, inputs)
            if not marks:
                return "failed"
            self.shelf.note_use(recipe, marks)
            self.made.update(marks)
            if remembered and self.shelf.delivered(marks):
                return "fresh"
            self.shelf.deliver(marks)
            return "restored" if remembered else "ran"

    def _run(self, step: Step, inputs: Contents) -> Marks:
        import subprocess  # slow to import, and often not needed

        room = self.shelf.scratch()
        try:
            for path, content in inputs.items():
                lay(room / path, *content)
            for path in step.outputs:
                (room / path).parent.mkdir(parents=True, exist_ok=True)
            shell = ["/bin/sh", "-c", step.command]
            code = subprocess.call(shell, cwd=room, stdin=subprocess.DEVNULL, stdout=sys.stderr)
            outputs = {path: examine(room / path) for path in step.outputs}
        finally:
            discard(room)
        if code or not all(mark for mark, _ in outputs.values()):
            return {}
        for content in outputs.values():
            self.shelf.keep(*content)
        return {path: mark for path, (mark, _) in outputs.items()}
