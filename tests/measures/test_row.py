import csv
import io
import subprocess
import sys

import pytest

from engram import events as ev
from engram.measures.row import Row, measure
from engram.measures.table import csv_text, original_text, results_csv
from engram.measures.time import coding_seconds
from engram.store.keys import Slot
from engram.store.log import History

SLOT = Slot("queue", "baseline", 1)
CASES = [ev.CaseResult(name=s, capability="c", status=s) for s in ("passed", "failed", "skipped", "timeout")]
GRADE = History.of([ev.Graded(cases=CASES, isolation="separate")])
END = [ev.TrajectoryEnded(outcome="delivered"), ev.JobFinished()]


def call(role="agent", context=100, cost=0.5, **fields):
    usage = context and ev.Usage(context_tokens=context, output_tokens=7, cache_read_tokens=40)
    fields = {"started": 0, "at": 1} | fields
    return ev.ModelCall(role=role, model="m", usage=usage, cost_usd=cost, **fields)


def turn(start, end, *inside, queued=()):
    ended = ev.TurnEnded(turn=1, at=end, reply="", queued=list(queued))
    return [ev.TurnStarted(turn=1, at=start), *inside, ended]


def row(*events):
    return measure(SLOT, History.of([*events, *END]), GRADE)


def test_a_rate_limit_is_not_coding_time():
    assert coding_seconds(iter(turn(0, 10, call(waits=[(1, 3)])))) == 8


def test_waits_are_merged_and_clipped_to_the_turns():
    first = turn(10, 20, call(waits=[(8, 12), (11, 14), (12, 13)]), queued=[(13, 15), (19, 32)])
    assert coding_seconds([*first, call("user", waits=[(33, 39)]), *turn(30, 40)]) == 4 + 8


def test_model_and_tool_time_are_apart():
    tool = ev.ToolCall(tool="bash", arguments={}, output="", failed=False, started=6, at=9)
    measured = row(*turn(0, 10, call(started=0, at=6, waits=[(0, 2)]), tool))
    assert (measured.model_seconds, measured.tool_seconds, measured.waiting_seconds) == (4, 3, 2)


def test_tokens_and_cost_are_the_agents_answered_calls():
    measured = row(call(), call(context=300), call("user", cost=0.25), call(error="down", cost=0.125))
    assert (measured.context_tokens, measured.output_tokens, measured.model_calls) == (400, 14, 2)
    assert (measured.peak_context_tokens, measured.uncached_input_tokens) == (300, 320)
    assert (measured.cost_usd, measured.user_cost_usd, measured.lost_cost_usd) == (1, 0.25, 0.125)
    assert measured.score == 0.25


def test_one_call_without_usage_makes_the_sums_unknown():
    measured = row(call(), call(context=None, cost=None))
    assert (measured.context_tokens, measured.peak_context_tokens, measured.cost_usd) == (None, None, None)
    assert (measured.model_calls, measured.calls_without_usage) == (2, 1)


def test_an_agent_with_no_model_has_unknown_tokens():
    measured = row(*turn(0, 3))
    assert (measured.context_tokens, measured.model_calls, measured.cost_usd) == (None, None, None)
    assert measured.coding_seconds == 3


def test_lost_work_is_spend_and_no_measure():
    saved = [*turn(0, 5, call()), ev.Checkpoint(folders={}, state=None)]
    measured = row(*saved, *turn(5, 50, call(cost=2)), ev.AttemptStarted(node="n"), *turn(60, 62, call()))
    assert (measured.coding_seconds, measured.context_tokens, measured.cost_usd) == (7, 200, 1)
    assert (measured.lost_cost_usd, measured.lost_context_tokens) == (2, 100)


def test_thrash():
    def run(command, failed):
        return ev.ToolCall(
            tool="bash", arguments={}, command=command, output="oops", failed=failed, started=0
        )

    lines = [ev.LinesChanged(written=30, removed=0), ev.LinesChanged(written=5, removed=12)]
    measured = row(run("make  test", True), run("make test", True), run("ls", False), *lines)
    assert (measured.failed_commands, measured.repeated_commands, measured.error_characters) == (2, 1, 8)
    assert (measured.lines_written, measured.lines_removed) == (35, 12)


GAVE_UP = ev.AttemptFailed(cause="down", gave_up=True)


@pytest.mark.parametrize(
    ("trajectory", "grade", "outcome"),
    [
        ([], [], "unfinished"),
        ([call(), *END], [], "unfinished"),
        ([call(), GAVE_UP], [], "infrastructure_error"),
        ([call(), *END], [GAVE_UP], "infrastructure_error"),
        ([call(), GAVE_UP, ev.AttemptStarted(node="n")], [], "unfinished"),
    ],
)
def test_a_row_without_a_grade_is_empty(trajectory, grade, outcome):
    line = results_csv([measure(SLOT, History.of(trajectory), History.of(grade))]).splitlines()[1]
    assert line.rstrip(",") == f"queue,baseline,1,{outcome}"


def test_the_fixed_columns_come_first():
    assert results_csv([]).startswith(
        "task,arm,repeat,outcome,score,coding_seconds,context_tokens,output_tokens,model_calls,"
        "user_turns,cost_usd,skills_opened,"
    )
    assert ",0.00001," in results_csv([Row(task="t", arm="a", repeat=1, outcome="delivered", cost_usd=1e-5)])


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", " =1", "\t=1", "a;=1", "a\n=1", "'=1"])
def test_no_cell_runs_as_a_formula(text):
    written = csv_text(["name", "number"], [[text, -0.5]])
    for separator in ",;\t":
        cells = [cell for line in csv.reader(io.StringIO(written), delimiter=separator) for cell in line]
        assert not [cell for cell in cells if cell != "-0.5" and cell.lstrip().startswith(tuple("=+-@"))]
    name, number = list(csv.reader(io.StringIO(written)))[1]
    assert (original_text(name), number) == (text, "-0.5")


def test_measures_do_not_load_pandas():
    check = "import sys, engram.measures.table; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
