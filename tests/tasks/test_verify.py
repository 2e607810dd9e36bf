"""`engram tasks verify` on a task that is broken in each way that it checks."""

import asyncio
import difflib
import shutil

import pytest

from engram.studies.verify import reading, running
from engram.studies.verify.cores import Cores
from engram.studies.verify.proof import prove
from engram.studies.verify.reading import inconsistencies, shortfalls
from engram.tasks.task import Task
from engram.tasks.workspace import export
from tests.runs import SOLUTION, small_task

TRAP = """
[[traps]]
name = "case"
capability = "domain"
mistake = "It keeps letter case."
caught_by = ["test_letter_case_is_ignored"]
"""


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def set_trap(task, old=".lower()", new=""):
    (task / "traps").mkdir(exist_ok=True)
    lines = (SOLUTION.splitlines(True), SOLUTION.replace(old, new).splitlines(True))
    (task / "traps/case.patch").write_text("".join(difflib.unified_diff(*lines, "a/main.py", "b/main.py")))


@pytest.fixture
def task(tmp_path):
    path = small_task(tmp_path)
    (path / "task.toml").write_text((path / "task.toml").read_text() + TRAP)
    set_trap(path)
    return path


async def problems_of(task, repeat=1, standard=False):
    return "\n".join((await prove(Task(task), "bwrap", repeat, standard, Cores(2))).problems)


async def test_a_sound_task_is_proven(task):
    assert await problems_of(task, repeat=2) == ""


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("stages/1-count.md", "**R1.1**", "**R1.3**", "numbered in order"),
        ("hidden/test_count.py", 'case("R1.2")', 'case("R1.1")', "no hidden case cites R1.2"),
        ("hidden/test_count.py", 'case("F1")', 'case("R1.1")', "no hidden case cites F1"),
        ("hidden/test_count.py", '@pytest.mark.case("R1.1")', "", "separates_words cites no requirement"),
        ("hidden/test_count.py", '"R1.1"', '"R1.1", "R9.9"', "R9.9, which the task does not state"),
        ("hidden/test_count.py", '"R1.1"', '"R1.1", capability="time"', "which the task does not list"),
        ("checks/test_stage_1.py", "R1.1", "R1.1 F1", "F1, which is private or not yet revealed"),
        ("checks/test_stage_1.py", "R1.1", "Words", "cites no requirement in its docstring"),
        ("task.toml", "test_letter_case_is_ignored", "test_other", "test_other, which is not a hidden case"),
        ("task.toml", 'name = "case"', 'name = "other"', "traps/other.patch is missing"),
        ("task.toml", 'name = "case"', 'name = "other"', "traps/case.patch is not in task.toml"),
        ("task.toml", "format = 1", 'canary = "overuse"', "1-count.md holds the canary"),
    ],
)
def test_an_inconsistent_task_is_named(task, file, old, new, problem):
    assert list(inconsistencies(Task(task))) == []
    edit(task / file, old, new)
    assert problem in "\n".join(inconsistencies(Task(task)))


def test_a_task_below_the_standard_is_named(tmp_path):
    task = small_task(tmp_path, stages=2, more='capabilities = ["time", "juggling"]')
    found = "\n".join(shortfalls(Task(task)))
    for problem in (
        "2 stages, and the standard asks for 8",
        "2 requirements, and the standard asks for 110",
        "3 hidden cases, and the standard asks for 90",
        "1 facts, and the standard asks for 8",
        "0 traps, and the standard asks for 8",
        "juggling is not one of the suite's capabilities",
        "time has 0 hidden cases",
        "time has no trap",
        "stage 2 has no public checks",
        "reference/main.py carries no canary",
    ):
        assert problem in found


async def test_a_reference_that_fails_and_a_trap_that_no_longer_applies(task):
    edit(task / "reference/main.py", ".split()", '.split("\\t")')
    found = await problems_of(task)
    assert "the reference fails the public check" in found and "the reference fails test_count.py" in found
    assert "trap case does not apply" in found


async def test_a_starter_that_passes_and_a_trap_that_is_not_caught(task):
    (task / "starter/main.py").write_text(SOLUTION)
    set_trap(task, ".lower()", ".casefold()")
    found = await problems_of(task)
    assert "the starter passes the public checks of stage 1" in found
    assert "the starter passes test_count.py::test_an_empty_text_has_no_words" in found
    assert "trap case passes test_count.py::test_letter_case_is_ignored" in found


async def test_a_slow_starter_a_dear_reference_and_a_trap_that_the_checks_catch(task, monkeypatch):
    set_trap(task, ".lower()", ".upper()")
    (task / "starter/main.py").write_text("import time\ntime.sleep(0.3)\n")
    monkeypatch.setattr(running, "AT_ONCE_SECONDS", 0.2)
    monkeypatch.setitem(reading.STANDARDS, "transfer", reading.Standard(1, 1, 1, 1, 1, cpu_seconds=0))
    found = await problems_of(task, standard=True)
    assert "the starter does not fail at once" in found and "trap case fails the public check" in found
    assert "s of CPU, and the standard allows 0" in found


async def test_repeats_find_a_case_that_fails_only_sometimes(task, tmp_path):
    flaky = f"""
@pytest.mark.case("R1.1")
def test_sometimes(bench):
    assert bench.run(stdin="a").json()
    open({str(tmp_path / "ran-before")!r}, "x")
"""
    (task / "hidden/test_count.py").write_text((task / "hidden/test_count.py").read_text() + flaky)
    assert "the reference fails test_count.py::test_sometimes" in await problems_of(task, repeat=2)


async def test_a_task_with_no_reference_or_an_unknown_persona(task):
    shutil.rmtree(task / "reference")
    assert "it has no reference/" in await problems_of(task)
    edit(task / "task.toml", "staff-engineer", "pirate")
    assert "There is no persona 'pirate'" in await problems_of(task)
    edit(task / "task.toml", "pirate", "../pirate.toml")
    assert "must be inside the task's folder" in await problems_of(task)


HELPER = """class Shop:
    def buy(self):
        pass

    @staticmethod
    def refund():  # from stage 2
        pass
"""


async def test_a_helper_for_a_later_stage_is_withheld_and_must_not_be_needed_sooner(tmp_path):
    task = small_task(tmp_path, stages=2)
    (task / "checks/support.py").write_text(HELPER)
    export(Task(task), 1, tmp_path / "work")
    assert (
        tmp_path / "work/checks/support.py"
    ).read_text() == "class Shop:\n    def buy(self):\n        pass\n"
    export(Task(task), 2, tmp_path / "work")
    assert (tmp_path / "work/checks/support.py").read_text() == HELPER.replace("  # from stage 2", "")
    edit(
        task / "checks/test_stage_1.py",
        '"""R1.1"""',
        '"""R1.1"""\n        __import__("support").Shop.refund()',
    )
    assert "as revealed at stage 1, the checks fail" in await problems_of(task)


@pytest.mark.parametrize(
    "change", ["    refund()  # from stage 2\n", "\n\ndef buy():  # from stage 2\n    refund()\n"]
)
async def test_an_earlier_check_is_run_again_at_a_stage_that_changes_its_helper(tmp_path, change):
    task = small_task(tmp_path, stages=3)
    (task / "checks/support.py").write_text(
        f"def buy():\n    pass\n{change}\n\ndef refund():  # from stage 3\n    pass\n"
    )
    edit(task / "checks/test_stage_1.py", '"""R1.1"""', '"""R1.1"""\n        __import__("support").buy()')
    problems = await problems_of(task)
    assert "as revealed at stage 2, the checks fail" in problems and "at stage 1," not in problems


async def test_those_who_ask_for_all_cores_get_them_in_turn_and_alone():
    cores, running, seen = Cores(2), set(), []

    async def work(name, turn):
        async with turn:
            running.add(name)
            await asyncio.sleep(0)
            seen.append(set(running))
            running.remove(name)

    await asyncio.gather(
        work("a", cores.one), work("x", cores.all()), work("y", cores.all()), work("b", cores.one)
    )
    assert [each for each in seen if each & {"x", "y"}] == [{"x"}, {"y"}]
