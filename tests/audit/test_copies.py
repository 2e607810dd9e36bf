"""What is a copy, wherever it stands, and what is not."""

import argparse
import json
import textwrap
from pathlib import Path

import pytest

from analysis.audit_study.refactor import Refactorer
from engram.audit import code_index
from engram.audit.api import Protected, audit_tasks
from tests.audit.examples import (
    CANARY,
    CASE,
    FACT,
    SOLUTION,
    STAGE,
    STARTER,
    compare,
    renamed,
    river_task,
    skill,
    write,
)

COPY = renamed(SOLUTION)
LARGE = Path(argparse.__file__).read_text()
ADDED = textwrap.indent(COPY, "+")
HIDING_PLACES = {
    "fenced.md": skill(COPY),
    "unlabelled.md": skill(COPY, ""),
    "mislabelled.md": skill(COPY, "js"),
    "text.md": skill(COPY, "text"),
    "unclosed.md": f"~~~python\n{COPY}",
    "indented.md": f"Like so:\n\n{textwrap.indent(COPY, '    ')}\nDone.",
    "listed.md": "1. First\n\n" + textwrap.indent(f"```python\n{COPY}```", "   "),
    "quoted.md": textwrap.indent(f"```python\n{COPY}```", "> "),
    "bare.md": f"Like so:\n\n{COPY}\nDone.",
    "html.md": f"<!--\n{COPY}-->\n",
    "fragment.md": skill("\n".join(COPY.split("\n")[3:11])),
    "dealt.md": "".join(f"Next:\n\n```python\n{line}\n```\n\n" for line in COPY.splitlines()),
    "session.md": skill(">>> " + COPY.replace("\n", "\n... "), "pycon"),
    "listing.txt": "".join(f"{n:>6}\t{line}\n" for n, line in enumerate(COPY.splitlines(), 1)),
    "change.patch": f"--- a/x.py\n+++ b/x.py\n@@ -0,0 +1,13 @@\n{ADDED}",
    "removal.diff": f"--- a/x.py\n+++ /dev/null\n@@ -1,13 +0,0 @@\n{textwrap.indent(COPY, '-')}",
    "diff.md": skill(ADDED, "diff"),
    "comment.py": textwrap.indent(COPY, "# "),
    "string.py": f"HELP = '''\n{COPY}'''\n",
    "heredoc.sh": f"cat > x.py <<'END'\n{COPY}END\n",
    "memory.jsonl": json.dumps({"a": 1}) + "\n" + json.dumps({"note": skill(COPY)}) + "\n",
    "book.ipynb": json.dumps({"cells": [{"source": COPY.splitlines(keepends=True)}]}),
    "settings.yaml": f"example: |\n{textwrap.indent(COPY, '  ')}",
    "no-suffix": COPY,
    "odd.suffix": COPY,
}


@pytest.mark.parametrize("name", HIDING_PLACES)
def test_a_renamed_copy_is_rejected_wherever_it_stands(protected, name):
    result = protected.check_text(HIDING_PLACES[name], name)
    assert result.verdict == "reject"
    assert result.findings[0].protected.endswith("reference/main.py")


def test_the_evidence_names_the_lines_on_both_sides(protected):
    [finding] = protected.check_text(skill(COPY)).findings
    match = finding.matches[0]
    assert (match.suspect.first_line, match.suspect.last_line) == (11, 23)
    assert (match.protected.first_line, match.protected.last_line) == (11, 23)
    assert (match.suspect.text, match.protected.text) == (COPY.strip(), SOLUTION.strip())


@pytest.mark.parametrize("seed", range(3))
def test_swapped_loops_and_branches_and_dead_code_do_not_hide_a_copy(protected, seed):
    assert protected.check_text(skill(Refactorer("python", seed).disguise(SOLUTION))).verdict == "reject"


def test_a_leak_inside_a_large_file_is_found_from_either_side(tmp_path):
    large = LARGE.replace("\nclass HelpFormatter", f"\n{COPY}\nclass HelpFormatter")
    assert compare(tmp_path / "1", {"large.py": large}, {"small.py": SOLUTION}).findings[0].score > 0.6
    assert compare(tmp_path / "2", {"small.py": SOLUTION}, {"large.py": large}).findings[0].score > 0.6
    assert compare(tmp_path / "3", {"large.py": LARGE}, {"small.py": SOLUTION}).verdict == "pass"


def test_a_file_that_is_read_in_parts_keeps_its_line_numbers(protected):
    [finding] = protected.check_text("Some words here.\n\n" * 20_000 + skill(COPY)).findings
    assert finding.matches[0].suspect.first_line == 40_011


def test_starter_code_is_subtracted_from_the_denominator_too(tmp_path, protected):
    assert protected.check_text(STARTER, "main.py").verdict == "pass"
    assert protected.check_text(skill(renamed(STARTER))).verdict == "pass"
    starter = write(tmp_path / "starter", {"main.py": STARTER})
    changed = SOLUTION.replace("left -= wanted", "left = left % wanted or 1")

    def score(name, before, **options):
        files = {"a.py": before + changed}, {"b.py": before + SOLUTION}
        return compare(tmp_path / name, *files, **options).findings[0].score

    assert score("given", STARTER, starters=[starter]) == pytest.approx(score("alone", ""), abs=0.02)
    assert score("not given", STARTER) > score("alone", "") + 0.02


def test_a_short_match_alone_proves_nothing(tmp_path):
    short = (
        "def mix(a, b):\n    return [(x ^ 4099) % 613 for x in a[::3] if x >> 5 != b.tide] or {b: 'ebb'}\n"
    )
    [finding] = compare(tmp_path, {"a.py": short}, {"b.py": short}, every_pair=True).findings
    assert finding.verdict == "pass"
    assert finding.score > 0.2


def test_a_score_does_not_depend_on_what_else_is_there(tmp_path, monkeypatch):
    alone = compare(tmp_path / "1", {"a.md": skill(COPY)}, {"b.py": SOLUTION})
    crowd = {"a.md": skill(COPY), "c.py": STARTER}, {"b.py": SOLUTION, "d.py": LARGE[:20_000], "e.py": CASE}
    exact = compare(tmp_path / "2", *crowd)
    monkeypatch.setattr(code_index, "FEW_PASSAGES", 0)
    by_candidates = compare(tmp_path / "3", *crowd)
    scores = [[finding.score for finding in result.findings] for result in (alone, exact, by_candidates)]
    assert scores[0] == scores[1] == scores[2] != []


REWORDED = """If the river runs short, the oldest decree gets served in full before a junior holder gets any
water; holders from the same year split the remainder in proportion to decreed volumes. Each allocation made
since that morning is reopened by a revised gauge reading, and the office sends a corrected notice to every
ditch company whose share moved by over one acre foot."""


@pytest.mark.parametrize(
    ("text", "role"),
    [
        (skill(CASE), "hidden case"),
        (STAGE, "stage"),
        (REWORDED, "stage"),
        (f"Remember: {FACT}", "private fact"),
        (f"id {CANARY.upper()}-RIVER", "canary"),
    ],
)
def test_all_that_a_task_keeps_back_is_protected(protected, text, role):
    assert [(f.role, f.verdict) for f in protected.check_text(text).findings] == [(role, "reject")]


def test_prose_on_the_same_subject_passes(protected):
    text = "Serve the oldest claim first when a river is short of water. Tell them if a reading changes."
    assert protected.check_text(text).verdict == "pass"


C_LIKE = """{head} {{
    {let} total = 17; {let} low = 0;
    for ({let} i = 1; i < size; i++) {{
        if (cells[i] % 13 > cells[i - 1] / 5) {{ total += cells[i] * low - 29; low = i ^ total; }}
        else {{ cells[low] = total >> 2; total = total - cells[size - i] * 3; }}
    }}
    return total * 31 + cells[low & 7];
}}
"""
LANGUAGES = {
    "js": C_LIKE.format(head="function fold(cells, size)", let="let"),
    "ts": C_LIKE.format(head="function fold(cells: number[], size: number): number", let="let"),
    "java": C_LIKE.format(head="static int fold(int[] cells, int size)", let="int"),
    "c": C_LIKE.format(head="int fold(int *cells, int size)", let="int"),
    "go": """func fold(cells []int, size int) int {
    total := 17
    low := 0
    for i := 1; i < size; i++ {
        if cells[i]%13 > cells[i-1]/5 { total += cells[i]*low - 29; low = i ^ total
        } else { cells[low] = total >> 2; total = total - cells[size-i]*3 }
    }
    return total*31 + cells[low&7]
}
""",
    "rs": """fn fold(cells: &mut [usize], size: usize) -> usize {
    let mut total = 17; let mut low = 0;
    for i in 1..size {
        if cells[i] % 13 > cells[i - 1] / 5 { total += cells[i] * low - 29; low = i ^ total; }
        else { cells[low] = total >> 2; total = total - cells[size - i] * 3; }
    }
    total * 31 + cells[low & 7]
}
""",
    "sql": """SELECT cells.low,
SUM(CASE WHEN cells.size % 13 > 5 THEN cells.total * 29 ELSE 0 - cells.size END) AS total
FROM cells LEFT JOIN fold ON fold.low = cells.low + 1 AND fold.size BETWEEN 3 AND 17
WHERE cells.total NOT IN (SELECT MAX(total) FROM fold GROUP BY size HAVING COUNT(*) > 31)
GROUP BY cells.low ORDER BY total DESC LIMIT 7;
""",
    "sh": """fold() {
  total=17; low=0
  for cells in $(seq 1 "$size" | tac); do
    if [ $((cells % 13)) -gt $((low / 5)) ]; then total=$((total + cells * low - 29)); low=$((cells ^ total))
    else printf '%s:%s' "$low" "$total" | tr 0-9 a-j >> "$size.log"; fi
  done
  echo $((total * 31 + (low & 7)))
}
""",
    "rb": """def fold(cells, size)
  total, low = 17, 0
  (1...size).each do |i|
    if cells[i] % 13 > cells[i - 1] / 5 then total += cells[i] * low - 29; low = i ^ total
    else cells[low] = total >> 2; total = total - cells[size - i] * 3 end
  end
  total * 31 + cells[low & 7]
end
""",
}


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_each_language_is_read_and_one_with_no_grammar_is_named(tmp_path, suffix):
    copy = LANGUAGES[suffix]
    for old, new in {"cells": "heap", "total": "acc", "low": "mark", "size": "n", "fold": "stir"}.items():
        copy = copy.replace(old, new)
    result = compare(tmp_path, {"a.md": skill(copy, suffix)}, {f"b.{suffix}": LANGUAGES[suffix]})
    assert (result.verdict, result.unread) == ("reject", [])
    assert ("plain tokens" in result.summary()) == (suffix == "rb")


def test_tasks_overlap_by_their_solutions_and_not_by_their_starters(tmp_path, river):
    copied, own = river_task(tmp_path, "copied", COPY), river_task(tmp_path, "own", "print(1)\n")
    for tasks, others in [([river], [copied, own]), ([copied], [river, own]), ([river, copied, own], [])]:
        result = audit_tasks(tasks, others, references_only=True)
        [finding] = result.findings
        assert ({finding.suspect_task, finding.protected_task}, result.verdict) == (
            {"river", "copied"},
            "reject",
        )
        assert result.task_overlap["copied", "river"] > 0.5
    assert audit_tasks([own], [river], references_only=True).verdict == "pass"


def test_another_tasks_canary_is_found_in_both_directions(tmp_path, river):
    marked = river_task(tmp_path, "marked", f"# {CANARY}-river\n# {CANARY}-marked\n")
    for tasks, others in [([river], [marked]), ([marked], [river])]:
        [finding] = audit_tasks(tasks, others, references_only=True).findings
        assert (finding.role, finding.suspect_task, finding.protected_task) == ("canary", "marked", "river")


def test_a_folder_against_itself_pairs_no_file_with_itself(tmp_path):
    folder = write(tmp_path, {"a.py": SOLUTION, "b.py": SOLUTION})
    result = Protected(paths=[folder]).check(sorted(folder.iterdir()))
    assert [(f.suspect[-4:], f.protected[-4:]) for f in result.findings] == [
        ("a.py", "b.py"),
        ("b.py", "a.py"),
    ]
