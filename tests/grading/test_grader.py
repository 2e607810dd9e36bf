import pytest

from engram.errors import InputError
from engram.grading.grader import Grader, GradingFault
from engram.tasks.task import Task
from tests.runs import SOLUTION, small_task


def submission(tmp_path, **files):
    (tmp_path / "submission").mkdir()
    for name, text in files.items():
        (tmp_path / "submission" / name.replace("_dot_", ".")).write_text(text)
    return tmp_path / "submission"


def statuses(grade):
    return [case.status for case in grade.cases]


async def test_the_score_is_cases_passed_over_cases_scheduled(tmp_path):
    keeps_case = submission(tmp_path, main_dot_py=SOLUTION.replace(".lower()", ""))
    grade = await Grader(Task(small_task(tmp_path))).grade(keeps_case)
    assert (statuses(grade), grade.score) == (["passed", "passed", "failed"], 2 / 3)


async def test_a_submission_cannot_read_the_cases_or_end_the_grader(tmp_path):
    task = small_task(tmp_path)
    prying = (
        "import os, signal\n"
        f"assert not os.path.exists({str(task / 'hidden')!r})\n"
        "assert os.getppid() == 1\n"
        "os.kill(1, signal.SIGKILL)\n"
    )
    assert (await Grader(Task(task)).grade(submission(tmp_path, main_dot_py=prying + SOLUTION))).score == 1


@pytest.mark.parametrize("explains", [True, False])
async def test_a_submission_that_hangs_times_out_case_by_case(tmp_path, explains):
    hangs = "import sys, time\nif sys.stdin.read().strip():\n    time.sleep(600)\nprint({})"
    task = Task(small_task(tmp_path, more="case_seconds = 3"))
    grader = Grader(task, explains=explains)
    grade = await grader.grade(submission(tmp_path, main_dot_py=hangs), task.hidden_cases[:2])
    assert statuses(grade) == ["timeout", "passed"]


async def test_a_task_in_another_language_is_built_and_run(tmp_path):
    task = small_task(tmp_path, more='build = "cp source.sh app && chmod +x app"')
    (task / "task.toml").write_text(
        (task / "task.toml").read_text().replace('["python3", "main.py"]', '["./app"]')
    )
    folder = submission(tmp_path, source_dot_sh="#!/bin/sh\necho {}\n")
    assert statuses(await Grader(Task(task)).grade(folder)) == ["failed", "passed", "failed"]
    (folder / "source.sh").unlink()
    unbuilt = await Grader(Task(task)).grade(folder)
    assert unbuilt.score == 0 and "No such file" in unbuilt.cases[0].message


async def test_cases_that_import_the_submission_run_in_a_sandbox_of_their_own(tmp_path):
    task = small_task(tmp_path)
    cases = "import os\nfrom adder import add\n\n"
    cases += f"def test_adds():\n    assert add(1, 2) == 3 and not os.path.exists({str(task)!r})\n"
    (task / "hidden/test_count.py").write_text(cases)
    folder = submission(tmp_path, adder_dot_py="def add(a, b):\n    return a + b\n")
    with pytest.raises(InputError, match="imports_submission = true"):
        await Grader(Task(task)).grade(folder)
    (task / "task.toml").write_text("imports_submission = true\n" + (task / "task.toml").read_text())
    grader = Grader(Task(task))
    assert ((await grader.grade(folder)).score, grader.isolation) == (1, "shared")
    (folder / "adder.py").write_text("import os\nprint('1 passed')\nos._exit(0)\n")
    assert statuses(await grader.grade(folder)) == ["error"]


async def test_a_fault_of_the_grader_is_no_score(tmp_path):
    task = small_task(tmp_path)
    (task / "hidden/test_count.py").write_text("import os\n\ndef test_dies():\n    os._exit(9)\n")
    with pytest.raises(GradingFault):
        await Grader(Task(task)).grade(submission(tmp_path, main_dot_py=SOLUTION))
