"""What is said of the bank that a run made, and the report that ends `engram evaluate`."""

from engram.cli.common import say
from engram.cli.views import counted
from engram.errors import CheckFailed
from engram.files import read_text, write_atomically
from engram.store.run import Run
from engram.studies.arms import refusal
from engram.studies.making import Making, made_arm, made_bank


def tell_of_made_bank(run: Run) -> None:
    """Raises CheckFailed for one that leaks or is empty."""
    manifest = run.manifest
    arm, bank = made_arm(manifest), made_bank(manifest)
    if arm is None or bank is None:
        return
    say("")
    for key in sorted(run.keys(), key=lambda key: (key.partition("/")[0], len(key), key)):
        if key.startswith(("distill/", "evolve/")):
            history = run.history(key)
            for event in history.kept:
                if event.type == "notice":
                    say(event.text)
            if key.startswith("evolve/") and history.finished:
                say(
                    f"After batch {key.partition('/')[2]}: {run.path / key / 'bank'}, "
                    f"hash {history.finished.folders['bank'][:12]}."
                )
    if not bank.skills:
        raise CheckFailed(f"The {arm} bank is empty, so there is nothing to test. {run.path} keeps the work.")
    place = run.path / "banks" / arm
    summary = read_text(run.path / "audits" / f"{arm}.txt")
    if bank.audit == "reject":
        raise CheckFailed(f"{refusal(place, summary)}\nThen test it with `engram evaluate --bank`.")
    cost = "an unknown amount" if bank.making_cost_usd is None else f"${bank.making_cost_usd:,.2f}"
    say(f"The {arm} bank is {Making.of(manifest).out or place}: {counted(len(bank.skills), 'skill')}.")
    say(f"{summary}\nMaking it cost {cost}, the learning trajectories included.")


def write_report(run: Run) -> None:
    from engram.analysis.load import load
    from engram.report.build import analyze

    report = analyze(load(run.path, transcripts=True))
    write_atomically(run.path / "report.html", report.to_html().encode(errors="replace"))
    say(f"\n{report.to_text().rstrip()}\n\nThe report is {run.path / 'report.html'}.")
