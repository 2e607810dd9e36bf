"""Runs hidden cases or public checks against a copy of a submission."""

import asyncio
import contextlib
import importlib.util
import json
import math
import os
import re
import signal
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from engram.errors import InputError
from engram.events import CaseResult
from engram.files import lay_over, scratch_folder
from engram.grading.verdicts import Grade, Line, results_of
from engram.sandbox.layout import Layout, SandboxKind
from engram.sandbox.protocol import WORKSPACE, Mount
from engram.sandbox.session import open_sandbox
from engram.tasks.cases import Case
from engram.tasks.task import Task
from engram.tasks.workspace import KIT, add_plumbing

COLLECTOR = Path(__file__).with_name("collector.py")
PYTEST_MODULES = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")
PYTEST_ENV = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONHASHSEED": "0", "LANG": "C.UTF-8", "TZ": "UTC"}
BUILD_SECONDS = 900
CASES_PER_SHARD = 12  # fewer do not repay the start of another pytest
Folder = Literal["hidden", "checks"]


class GradingFault(Exception):
    """The grader failed, not the submission. It is retried, and is never a score."""


@dataclass(frozen=True)
class Grader:
    task: Task
    sandbox: SandboxKind = "bwrap"
    scratch: Path | None = None
    shards: int = 1  # how many cases may run side by side
    mounts: Sequence[Mount] = ()  # beside the task's toolchain
    hidden: Sequence[Path] = field(default_factory=tuple)
    explains: bool = True  # a failure's traceback and values can take longer to write than the case to run

    @property
    def isolation(self) -> Literal["separate", "shared", "none"]:
        if self.sandbox == "none":
            return "none"
        return "shared" if self.task.spec.imports_submission else "separate"

    async def grade(self, submission: Path, cases: Sequence[Case] | None = None) -> Grade:
        return await self._run(submission, "hidden", self.task.hidden_cases if cases is None else cases)

    async def check(self, submission: Path, checks: Sequence[Case]) -> Grade:
        """The task's own copy of the public checks, whatever the submission did to its copy."""
        return await self._run(submission, "checks", checks)

    async def _run(self, submission: Path, folder: Folder, cases: Sequence[Case]) -> Grade:
        if not cases:
            return Grade([])
        with scratch_folder(self.scratch) as scratch:
            copy = scratch / "workspace"
            await asyncio.to_thread(lay_over, submission, copy)
            add_plumbing(self.task, copy)
            toolchain, env = self.task.toolchain()
            layout = Layout(
                self.sandbox, scratch, [*toolchain, *self.mounts], env, [self.task.path, *self.hidden]
            )
            if problem := await self._build(_with(layout, Mount(copy, WORKSPACE, writable=True))):
                return Grade(
                    [
                        CaseResult(name=c.name, capability=c.capability, status="error", message=problem)
                        for c in cases
                    ]
                )
            # Cases that share one writable copy of the submission must not run side by side.
            shared = self.task.spec.imports_submission
            count = 1 if shared else min(self.shards, math.ceil(len(cases) / CASES_PER_SHARD))
            shards = [cases[start::count] for start in range(count)]
            collect = self._collect_inside if shared else self._collect_outside
            tasks = [asyncio.create_task(collect(layout, copy, folder, shard)) for shard in shards]
            try:
                outputs = await asyncio.gather(*tasks)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        results = {
            r.name: r for shard, lines in zip(shards, outputs, strict=True) for r in results_of(shard, lines)
        }
        lines = [line for output in outputs for line in output]
        return Grade(
            [self._without_host_paths(results[case.name]) for case in cases],
            sum(line.get("cpu_seconds", 0) for line in lines),
            max((line.get("seconds", 0) for line in lines), default=0),
        )

    async def _build(self, layout: Layout) -> str | None:
        spec = self.task.spec
        async with open_sandbox(layout) as sandbox:
            if spec.command[0].startswith("python") and not spec.imports_submission:
                # The copy is read-only from here on, so Python could not keep its bytecode.
                compile_all = [
                    "python3",
                    "-I",
                    "-m",
                    "compileall",
                    "-qq",
                    "-x",
                    r"^\./(checks|requirements|\.)",
                    ".",
                ]
                await sandbox.run(compile_all, timeout=BUILD_SECONDS)
            if spec.build:
                built = await sandbox.run(
                    ["bash", "-c", spec.build], timeout=BUILD_SECONDS, output_limit=3000
                )
                if built.exit_code != 0:
                    return f"`{spec.build}` failed:\n{built.output}"
        return None

    def _orders(self, root: str, cases: Sequence[Case], results: str, **more: Any) -> str:
        names = [case.name for case in cases]
        orders = {
            "root": root,
            "cases": names,
            "results": results,
            "case_seconds": self.task.spec.case_seconds,
            "explains": self.explains,
        }
        return json.dumps(orders | more)

    async def _collect_outside(
        self, layout: Layout, copy: Path, folder: Folder, cases: Sequence[Case]
    ) -> list[Line]:
        layout = _with(
            layout, Mount(copy, WORKSPACE), Mount(KIT / "testkit/launcher", str(KIT / "testkit/launcher"))
        )
        command = [
            layout.inside(f"{WORKSPACE}/{word}") if os.path.lexists(copy / word) and word[:1] != "/" else word
            for word in self.task.spec.command
        ]
        host = {
            "wrapper": layout.wrapper(),
            "server": layout.server(),
            "env": layout.environment(),
            "command": command,
        }
        root = self.task.path / folder
        with scratch_folder(layout.scratch) as own:
            orders = self._orders(
                str(root),
                cases,
                str(own / "results"),
                host=host,
                tool_path=[str(COLLECTOR.parents[2]), *filter(None, sys.path)],
                case_path=[str(root), str(self.task.path / "checks"), str(KIT)],
            )
            (own / "orders").write_text(orders)
            (own / "t").mkdir()
            with (own / "log").open("wb") as log:
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-B", "-P", str(COLLECTOR), str(own / "orders")),
                    stdin=asyncio.subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    cwd=self.task.path,
                    env={
                        **PYTEST_ENV,
                        "PATH": os.environ.get("PATH", ""),
                        "HOME": str(own),
                        "TMPDIR": str(own / "t"),
                    },
                    start_new_session=True,
                )
            try:
                await process.wait()
            finally:
                if process.returncode is None:
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
                    await process.wait()
            lines = _read_lines(own / "results")
            self._check_the_grader(lines, root, (own / "log").read_text(errors="replace")[-1500:])
        self._check_the_schedule(lines, folder)
        return lines

    def _check_the_grader(self, lines: Sequence[Line], root: Path, log: str) -> None:
        for line in lines:
            if "broken" in line:
                raise InputError(
                    f"{root / line['broken']} cannot be loaded. If it imports the submission, set "
                    f"`imports_submission = true` in task.toml.\n{line['message']}"
                )
        if not lines or "faults" not in lines[-1]:
            raise GradingFault(f"pytest ended early on {root}: {log}")
        if lines[-1]["faults"]:
            raise GradingFault(lines[-1]["faults"][0])

    def _check_the_schedule(self, lines: Sequence[Line], folder: Folder) -> None:
        known = {case.name for case in (self.task.hidden_cases if folder == "hidden" else self.task.checks)}
        if unknown := {name for line in lines for name in line.get("collected", ())} - known:
            raise InputError(
                f"{self.task.path / folder}: {min(unknown)} is inherited or generated, so it cannot be "
                "counted without running it. Write each case as a plain function or method."
            )

    async def _collect_inside(
        self, layout: Layout, copy: Path, folder: Folder, cases: Sequence[Case]
    ) -> list[Line]:
        own = layout.scratch / "collector"
        own.mkdir()
        layout = _with(
            layout,
            Mount(copy, WORKSPACE, writable=True),
            Mount(own, "/engram/grading", writable=True),
            Mount(COLLECTOR, "/engram/collector.py"),
            Mount(KIT, "/engram/kit"),
            *(
                Mount(self.task.path / part, f"/task/{part}")
                for part in {folder, "checks"}
                if (self.task.path / part).is_dir()
            ),
            *(Mount(path, f"/engram/packages/{path.name}") for path in _pytest_paths()),
        )
        inside = layout.inside
        root = inside(f"/task/{folder}")
        tools = (
            ["/engram/packages"]
            if self.sandbox == "bwrap"
            else [str(path.parent) for path in _pytest_paths()]
        )
        case_path = [root, inside(WORKSPACE), inside("/task/checks"), inside("/engram/kit")]
        results = inside("/engram/grading/results")
        (own / "orders").write_text(
            self._orders(root, cases, results, host=None, tool_path=tools, case_path=case_path)
        )
        async with open_sandbox(layout) as sandbox:
            finished = await sandbox.run(
                ["python3", "-B", "-P", inside("/engram/collector.py"), inside("/engram/grading/orders")],
                timeout=self.task.spec.case_seconds * (len(cases) + 1),
                env=PYTEST_ENV,
            )
        if not os.path.lexists(own / "results"):
            raise GradingFault(f"pytest did not start in the sandbox: {finished.output[-1500:]}")
        return _read_lines(own / "results")

    def _without_host_paths(self, result: CaseResult) -> CaseResult:
        """Failures of public checks go to the agent."""
        message = result.message.replace(f"{self.task.path}/", "")
        message = re.sub(rf"[./]*{re.escape(str(KIT).lstrip('/'))}/|(\.\./)+\S*?/kit/", "checks/", message)
        return result.model_copy(update={"message": message})


def _with(layout: Layout, *mounts: Mount) -> Layout:
    return replace(layout, mounts=[*layout.mounts, *mounts])


def _pytest_paths() -> list[Path]:
    origins = [
        Path(spec.origin) for spec in map(importlib.util.find_spec, PYTEST_MODULES) if spec and spec.origin
    ]
    return [origin.parent if origin.name == "__init__.py" else origin for origin in origins]


def _read_lines(path: Path) -> list[Line]:
    if path.is_symlink() or not path.is_file():
        return []
    lines = []
    for text in path.read_bytes().splitlines():
        with contextlib.suppress(ValueError):  # torn by a submission that ended the process
            lines.append(json.loads(text))
    return lines
