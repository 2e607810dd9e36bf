"""What an agent is given: the starter, and each stage's text, files and checks in turn."""

import json
import os
import subprocess
from pathlib import Path

from engram.errors import InputError
from engram.files import copy_file, files_in, lay_over, make_way, read_text
from engram.tasks.staging import as_of
from engram.tasks.task import Stage, Task, revealed_at

KIT = Path(__file__).with_name("kit")
CHECKS_COMMAND = "python3 -m unittest discover checks"


def stage_path(stage: Stage) -> str:
    return f"requirements/{stage.stem}.md"


def add_plumbing(task: Task, workspace: Path) -> None:
    """For programs in Python, unless they bring their own."""
    runs_python = task.spec.command[0].startswith("python") and not task.spec.imports_submission
    if runs_python and not os.path.lexists(workspace / "plumbing.py"):
        copy_file(KIT / "plumbing.py", workspace, "plumbing.py")


def lay_starter(task: Task, workspace: Path) -> None:
    lay_over(task.path / "starter", workspace)
    add_plumbing(task, workspace)


def lay_reference(task: Task, workspace: Path) -> None:
    lay_starter(task, workspace)
    lay_over(task.path / "reference", workspace)


def lay_template(folder: Path) -> None:
    lay_over(KIT.with_name("template"), folder)


def reveal(task: Task, stage: Stage, workspace: Path) -> None:
    """Add a stage. The checks so far are put back as they were written."""
    make_way(workspace, stage_path(stage)).write_text(stage.text, encoding="utf-8")
    handed_over = task.path / "stages" / stage.stem
    for name in files_in(handed_over):
        copy_file(handed_over / name, workspace, f"requirements/{stage.stem}/{name}")
    if not task.checks_up_to(stage.number):
        return
    for name in files_in(task.path / "checks"):
        if revealed_at(name) <= stage.number:
            copy_file(task.path / "checks" / name, workspace, f"checks/{name}")
            if name.endswith(".py"):
                (workspace / "checks" / name).write_text(_check_as_of(task, name, stage), encoding="utf-8")
    for name in files_in(KIT):
        copy_file(KIT / name, workspace, f"checks/{name}")
    make_way(workspace, "checks/testkit/command.json").write_text(json.dumps(task.spec.command))


def _check_as_of(task: Task, name: str, stage: Stage) -> str:
    path = task.path / "checks" / name
    try:
        return as_of(read_text(path), stage.number)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from None


def git(folder: Path, *arguments: str) -> "subprocess.CompletedProcess[str]":
    """Git with none of the user's settings. Never for a folder that an agent has written to."""
    env = {
        "PATH": os.environ.get("PATH", os.defpath),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CEILING_DIRECTORIES": str(folder.resolve().parent),
        "GIT_AUTHOR_DATE": "2030-01-01T00:00:00Z",
        "GIT_COMMITTER_DATE": "2030-01-01T00:00:00Z",
    }
    try:
        return subprocess.run(["git", *arguments], cwd=folder, env=env, capture_output=True, text=True)
    except FileNotFoundError:
        raise InputError("git is not installed. Install it with `sudo apt-get install git`.") from None


def commit_everything(workspace: Path) -> None:
    """Make the folder a repository of one commit, the same on every machine."""
    git(workspace, "init", "--quiet", "--template=", "--initial-branch=main").check_returncode()
    with (workspace / ".git" / "config").open("a") as config:
        config.write("[user]\n\tname = Developer\n\temail = developer@localhost\n")
    make_way(workspace, ".git/info/exclude").write_text("__pycache__/\n")
    git(workspace, "add", "--all").check_returncode()
    git(workspace, "commit", "--quiet", "--allow-empty", "--message=Start").check_returncode()


def export(task: Task, up_to: int, folder: Path) -> None:
    """What a blind solver may see. Exporting a later stage over an earlier one keeps the solver's work."""
    if not (folder / "requirements").is_dir():
        lay_starter(task, folder)
    for stage in task.stages[:up_to]:
        reveal(task, stage, folder)
        if stage.facts:
            answers = "".join(f"\n**{fact.question}**\n\n{fact.answer}\n" for fact in stage.facts)
            path = make_way(folder, f"requirements/{stage.stem}-answers.md")
            path.write_text(f"# The user's answers\n{answers}", encoding="utf-8")
