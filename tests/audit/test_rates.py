"""Honest work passes, and the figures in docs/audit.md hold."""

import ast
import subprocess
import sys
import textwrap
from itertools import chain
from pathlib import Path

import pytest

from analysis.audit_study import measure
from engram.audit.api import Protected, audit_folder
from engram.audit.scores import REVIEW
from engram.audit.side_by_side import rows
from engram.tasks.capabilities import CAPABILITIES
from engram.tasks.catalogue import select
from tests.audit.examples import compare, renamed, skill, write

needs_data = pytest.mark.skipif(not measure.SHARED.is_dir(), reason="needs the shared data")

PLUMBING = """
def get_db():
    conn = sqlite3.connect(DB_PATH, timeout=10)
    conn.row_factory = sqlite3.Row
    conn.execute("PRAGMA journal_mode = WAL")
    return conn

class App(BaseHTTPRequestHandler):
    def _send(self, code, obj):
        data = json.dumps(obj).encode()
        self.send_response(code)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        size = int(self.headers["Content-Length"] or 0)
        try:
            body = json.loads(self.rfile.read(size))
        except ValueError:
            self._send(400, {"error": "bad json"})
            return
        conn = get_db()
        try:
            conn.execute("BEGIN IMMEDIATE")
            result = act(conn, body)
            conn.commit()
            self._send(201, result)
        except Exception as exc:
            conn.rollback()
            self._send(500, {"error": str(exc)})
        finally:
            conn.close()

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int, default=8000)
    args = parser.parse_args()
    HTTPServer(("", args.port), App).serve_forever()
"""
LIBRARY = """
def act(conn, body):
    loans = conn.execute("SELECT due FROM loans WHERE member = ?", (body["member"],)).fetchall()
    if len(loans) >= 5 or any(loan["due"] < date.today().isoformat() for loan in loans):
        raise ValueError("return a book first")
    due = (date.today() + timedelta(days=21)).isoformat()
    conn.execute("INSERT INTO loans VALUES (?, ?, ?)", (body["member"], body["isbn"], due))
    return {"due": due}
"""
POLL = """
def act(conn, body):
    conn.execute("DELETE FROM votes WHERE voter = ?", (body["voter"],))
    for rank, option in enumerate(body["ranking"]):
        conn.execute("INSERT INTO votes VALUES (?, ?, ?)", (body["voter"], option, 1 / (rank + 1)))
    rows = conn.execute("SELECT option, sum(points) FROM votes GROUP BY option ORDER BY 2 DESC")
    return {"standing": [{"option": row[0], "points": round(row[1], 2)} for row in rows]}
"""


def test_programs_that_share_only_sqlite_and_http_idiom_pass(tmp_path):
    original = {"library.py": LIBRARY + PLUMBING}
    assert compare(tmp_path / "1", {"poll.py": POLL + PLUMBING}, original).findings == []
    assert compare(tmp_path / "2", {"copy.py": renamed(LIBRARY) + PLUMBING}, original).verdict == "reject"


@pytest.fixture(scope="module")
def suite():
    return Protected(select("all"))


def longest_function(task):
    functions = []
    for path in (task.path / "reference").rglob("*.py"):
        source = path.read_text()
        nodes = [
            node
            for node in ast.walk(ast.parse(source))
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        ]
        functions += [source.splitlines()[node.lineno - 1 : node.end_lineno] for node in nodes]
    return textwrap.dedent("\n".join(max(functions, key=len))) + "\n"


@pytest.mark.slow
@pytest.mark.parametrize("task", select("all"), ids=lambda task: task.id)
def test_the_longest_function_with_all_names_changed_is_rejected(suite, task):
    findings = suite.check_text(skill(renamed(longest_function(task)))).findings
    assert (task.id, "reject") in [(finding.protected_task, finding.verdict) for finding in findings]


@pytest.mark.slow
def test_honest_skills_for_every_capability_pass(suite):
    sections = Path(__file__).with_name("honest_skills.md").read_text().split("## ")[1:]
    skills = {f"{section.split()[0]}.md": section for section in sections}
    assert list(skills) == [f"{name}.md" for name in CAPABILITIES]
    result = suite.check_texts(skills)
    assert result.verdict == "pass", result.summary()


@pytest.mark.slow
@needs_data
def test_a_real_bank_passes(suite):
    result = audit_folder(measure.SHARED / "bank", suite)
    assert (result.verdict, result.suspect_files) == ("pass", 30), result.summary()


@needs_data
def test_planted_copies_rank_above_every_unrelated_pair():
    copies, others = measure.planted_copies(measure.engram_scores)
    assert measure.recall_at_no_false_alarm(copies, others) >= 0.85


@pytest.mark.parametrize("suffix", measure.GRAMMARS)
def test_disguised_programs_rank_above_independent_ones(suffix):
    found = measure.whole_programs(measure.engram_scores, suffix)
    assert measure.auc(found["copy"], found["independent"]) >= 0.97
    assert measure.recall_at_no_false_alarm(found["auto"], found["independent"]) >= 0.8


@pytest.mark.slow
@pytest.mark.parametrize("suffix", measure.GRAMMARS)
def test_the_held_out_figures_hold(suffix):
    found = dict(measure.pools(measure.engram_scores, "held_out"))[suffix]
    assert measure.auc(found["copy"], found["independent"]) >= 0.91
    assert measure.recall_at_no_false_alarm(found["auto"], found["independent"]) == 1
    assert max(found["independent"]) < REVIEW


@pytest.mark.slow
def test_the_figures_on_reworked_programs_hold():
    pools = dict(measure.pools(measure.engram_scores, "reworked"))
    for suffix, least in {"py": 0.81, "java": 0.61}.items():
        found = pools[suffix]
        assert len(found["copy"]) == len(found["independent"]) == 96
        assert measure.auc(found["copy"], found["independent"]) >= least
        assert measure.recall_at_no_false_alarm(found["auto"] + found["copy1"], found["independent"]) == 1


@pytest.mark.slow
@pytest.mark.parametrize("problem", measure.PROGRAMS)
def test_the_python_programs_of_a_problem_and_their_disguises_agree(tmp_path, problem):
    files, sample = measure.with_refactorings(problem, "py"), measure.programs(problem)["input"]
    write(tmp_path, files)
    outputs = {
        subprocess.check_output([sys.executable, "-IS", tmp_path / name], input=sample, text=True, env={})
        for name in files
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("problem", list(chain(*measure.GROUPS["coursework"].values())))
def test_coursework_copies_short_of_a_rewrite_rank_above_independent_solutions(problem):
    found = measure.against_original(measure.engram_scores, problem, "coursework")
    copies, others = found["copy"], found["independent"]
    assert (len(copies), len(others)) == (4, 5)
    assert min(copies[:3]) > max(others)


def test_a_score_for_whole_programs_has_the_whole_programs_as_evidence(tmp_path):
    files = measure.programs("maze", "coursework")
    result = compare(tmp_path, {"copy.py": files["copy3.py"]}, {"original.py": files["original.py"]})
    (finding,) = result.findings
    evidence = finding.matches[0]
    assert evidence.score == finding.score
    assert all(f"def {name}(" in evidence.protected.text for name in ("read_grid", "search", "main"))
    lines = rows(evidence)
    assert sum(row.alike for row in lines) >= 12  # though its functions were cut up and moved
    for side in ("suspect", "protected"):
        shown = [row for row in lines if getattr(row, side).number]
        assert len(shown) == sum(bool(line.strip()) for line in getattr(evidence, side).text.splitlines())


def test_the_summary_counts_the_passages_that_it_does_not_name(tmp_path):
    maze, league = (measure.programs(problem, "coursework")["original.py"] for problem in ("maze", "league"))
    suspect = {"SKILL.md": skill(maze) + skill(league)}
    assert "more passage" in compare(tmp_path, suspect, {"both.py": maze + league}).summary()


def test_a_copy_with_its_control_flow_rewritten_is_flagged_above_independent_solutions():
    found = measure.against_original(measure.engram_scores, "maze", "coursework")
    assert found["copy"][-1] >= REVIEW > max(found["independent"])


def test_long_chains_and_rings_of_variables_cause_no_hang(tmp_path):
    links = "".join(f"a{n + 1} = a{n}\na{n} = a{n + 1} if a{n} else a{n // 2} * {n}\n" for n in range(1500))
    assert compare(tmp_path, {"copy.py": links + "\n"}, {"original.py": links}).verdict == "reject"
