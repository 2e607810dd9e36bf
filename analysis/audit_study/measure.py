"""The audit's error rates, beside copydetect's.

pip install copydetect
python -m analysis.audit_study.measure [rephrased|programs|coursework|rewrites|held_out|reworked|prose]...
"""

import ast
import io
import json
import os
import re
import sys
import tomllib
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from statistics import fmean

from analysis.audit_study.refactor import Refactorer
from engram.audit.api import Finding, Protected
from engram.audit.scores import REJECT, REVIEW
from engram.files import scratch_folder
from engram.tasks.catalogue import select

HERE = Path(__file__).parent
SHARED = Path(os.environ.get("ENGRAM_SHARED", HERE.parents[2] / "shared")) / "data"
PROGRAMS = ["routes", "bookings", "islands", "knapsack", "accounts", "calculator"]
GRAMMARS = {"py": "python", "java": "java"}


def _by_language(folder: str) -> dict[str, list[str]]:
    texts = {path.stem: path.read_text() for path in sorted((HERE / folder).glob("*.txt"))}
    return {
        suffix: [problem for problem, text in texts.items() if f"\n=== original.{suffix}\n" in text]
        for suffix in GRAMMARS
    }


# By folder, the problems that have one original, in the groups that are pooled.
GROUPS = {
    "coursework": {"exercises": ["change", "primes", "marks"], "longer": ["roads", "maze", "league"]},
    **{folder: _by_language(folder) for folder in ("rewrites", "held_out", "reworked")},
}
KINDS = ("copy", "auto", "independent")  # disguised by a model, refactored by a script, and neither
PARTS = (*KINDS, "copy1")  # the lightest disguise is also given by itself
REFACTORINGS = 4  # of each program

Files = dict[str, str]
Scores = dict[tuple[str, str], float]  # by suspect and original
Detector = Callable[[Files, Files], Scores]


def _findings(suspects: Files, originals: Files) -> dict[tuple[str, str], Finding]:
    with scratch_folder() as folder:
        for name, text in originals.items():
            (folder / name).write_text(text)
        result = Protected(paths=[folder], every_pair=True).check_texts(suspects)
    return {(finding.suspect, Path(finding.protected).name): finding for finding in result.findings}


def engram_scores(suspects: Files, originals: Files) -> Scores:
    return {pair: finding.score for pair, finding in _findings(suspects, originals).items()}


def verdict_scores(suspects: Files, originals: Files) -> Scores:
    """What sets each verdict, which for two programs may be one passage."""
    return {pair: finding.strongest for pair, finding in _findings(suspects, originals).items()}


def copydetect_scores(suspects: Files, originals: Files) -> Scores:
    """At its default sizes: the original's share in a skill, or the mean share of two programs."""
    from copydetect import CodeFingerprint, compare_files

    def fingerprint(name: str, text: str) -> CodeFingerprint:
        if name.endswith(".md"):  # it gets the code alone, which helps it
            name, text = (
                "skill.py",
                "\n".join(re.findall(r"^```\w*\n(.*?)^```", text, re.DOTALL | re.MULTILINE)),
            )
        return CodeFingerprint(name, 25, 1, fp=io.StringIO(text))

    prints = {name: fingerprint(name, text) for name, text in (suspects | originals).items()}
    scores = {}
    for suspect, original in product(suspects, originals):
        shares = compare_files(prints[suspect], prints[original])[1]
        scores[suspect, original] = float(shares[1] if suspect.endswith(".md") else fmean(shares))
    return scores


def recall_at_no_false_alarm(copies: list[float], others: list[float]) -> float:
    highest = max(others)
    return fmean(score > highest for score in copies)


def auc(copies: list[float], others: list[float]) -> float:
    return fmean((copy > other) + (copy == other) / 2 for copy, other in product(copies, others))


def _without_docstrings(code: str) -> str:
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return re.sub(r"(?s)(\"{3}|'{3}).*?\1", "", code)
    lines = code.split("\n")
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            span = range(node.lineno - 1, node.end_lineno or node.lineno)
            lines[span.start : span.stop] = [""] * len(span)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


def real_skills() -> list[str]:
    return [path.read_text() for path in sorted((SHARED / "bank").rglob("SKILL.md"))]


def rephrased_pairs() -> list[tuple[str, str]]:
    rows = map(json.loads, (SHARED / "rephrased" / "pairs.jsonl").read_text().splitlines())
    return [(_without_docstrings(row["original"]), _without_docstrings(row["rephrased"])) for row in rows]


def plant(code: str, skill: str) -> str:
    before, heading, after = skill.rpartition("\n## ")
    return f"{before}\n```python\n{code}\n```\n{heading}{after}"


def planted_copies(detector: Detector) -> tuple[list[float], list[float]]:
    """Scores of the copies whose original has 60 tokens, and of every unrelated pair."""
    pairs, skills = rephrased_pairs(), real_skills()
    suspects = {f"{n}.md": plant(copy, skills[n % len(skills)]) for n, (_, copy) in enumerate(pairs)}
    scores = detector(suspects, {f"{n}.py": original for n, (original, _) in enumerate(pairs)})
    tokens = [len(re.findall(r"\w+|[-+*/<>=!]=|\S", re.sub("#.*", "", original))) for original, _ in pairs]
    copies = [scores[f"{n}.md", f"{n}.py"] for n, count in enumerate(tokens) if count >= 60]
    return copies, [score for pair, score in scores.items() if Path(pair[0]).stem != Path(pair[1]).stem]


def programs(problem: str, folder: str = "programs") -> Files:
    """a, b and c are independent; a.copy is a in a model's disguise; `input` is a sample for them all.

    In the other folders the names say what each is, and copy1 is the least disguised.
    """
    _, *parts = re.split(r"^=== (.+)\n", (HERE / folder / f"{problem}.txt").read_text(), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def with_refactorings(problem: str, suffix: str) -> Files:
    files = {name: text for name, text in programs(problem).items() if name.endswith(suffix)}
    for author, seed in product("abc", range(REFACTORINGS)):
        disguised = Refactorer(GRAMMARS[suffix], seed).disguise(files[f"{author}.{suffix}"])
        files[f"{author}.auto{seed}.{suffix}"] = disguised
    return files


def whole_programs(detector: Detector, suffix: str) -> dict[str, list[float]]:
    """Scores of each kind of copy, and of all that another author's solution to the same problem gives."""
    found: dict[str, list[float]] = {kind: [] for kind in KINDS}
    for problem in PROGRAMS:
        files = with_refactorings(problem, suffix)
        originals = {f"of-{name}": text for name, text in files.items() if name.count(".") == 1}
        for (suspect, original), score in detector(files, originals).items():
            if suspect[0] != original[3]:
                found["independent"].append(score)
            elif suspect.count(".") == 2:
                found[suspect[2:6]].append(score)
    return found


def against_original(detector: Detector, problem: str, folder: str) -> dict[str, list[float]]:
    """Scores of each kind against the problem's original, in the order of their names."""
    files = programs(problem, folder)
    (original,) = (name for name in files if name.startswith("original"))
    suffix = original.partition(".")[2]
    suspects = {name: text for name, text in files.items() if name not in ("input", original)}
    for seed in range(REFACTORINGS):
        suspects[f"auto{seed}.{suffix}"] = Refactorer(GRAMMARS[suffix], seed).disguise(files[original])
    scores = sorted(detector(suspects, {original: files[original]}).items())
    return {kind: [score for (name, _), score in scores if name.startswith(kind)] for kind in PARTS}


def pools(detector: Detector, study: str) -> Iterator[tuple[str, dict[str, list[float]]]]:
    if study == "programs":
        yield from ((suffix, whole_programs(detector, suffix)) for suffix in GRAMMARS)
        return
    found = {
        each: against_original(detector, each, study) for group in GROUPS[study].values() for each in group
    }
    groups = {problem: [problem] for problem in found} | GROUPS[study] | {"all": list(found)}
    for title, problems in groups.items():
        yield title, {kind: [score for each in problems for score in found[each][kind]] for kind in PARTS}


def _verdicts(scores: list[float]) -> str:
    flagged, rejected = (sum(score >= least for score in scores) for least in (REVIEW, REJECT))
    return f"{flagged} of {len(scores)} flagged, {rejected} rejected"


def report(study: str, name: str, detector: Detector) -> Iterator[str]:
    if study == "rephrased":
        copies, others = planted_copies(detector)
        yield f"{recall_at_no_false_alarm(copies, others):.0%} of {len(copies)} above every unrelated pair"
        if name == "engram":
            yield f"copies: {_verdicts(copies)}; unrelated: {_verdicts(others)}"
    elif study != "prose":
        for title, found in pools(detector, study):
            area = auc(found["copy"], found["independent"])
            recall = recall_at_no_false_alarm(found["auto"], found["independent"])
            yield f"{title}: AUC {area:.3f} disguised by a model, recall {recall:.0%} refactored"
            if lightest := found.get("copy1"):
                yield f"{title}: AUC {auc(lightest, found['independent']):.3f} for the lightest disguise"
        if name == "engram":
            for title, found in pools(verdict_scores, study):
                yield f"{title}: " + "; ".join(f"{kind}: {_verdicts(found[kind])}" for kind in found)
    elif name == "engram":
        for kind, texts in tomllib.loads((HERE / "retold.toml").read_text()).items():
            protected = Protected(select("address-pool"), every_pair=True)
            yield f"{kind}: {_verdicts([protected.check_text(text).findings[0].score for text in texts])}"


def main(studies: list[str]) -> None:
    detectors = {"engram": engram_scores} | (
        {"copydetect": copydetect_scores} if find_spec("copydetect") else {}
    )
    for study, (name, detector) in product(
        studies or ["rephrased", "programs", *GROUPS, "prose"], detectors.items()
    ):
        for line in report(study, name, detector):
            print(f"{study:<10} {name:<11} {line}")


if __name__ == "__main__":
    main(sys.argv[1:])
