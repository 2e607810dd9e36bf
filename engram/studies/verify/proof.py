"""The whole proof of some tasks."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field, replace

from engram.errors import InputError
from engram.grading.grader import Grader, GradingFault
from engram.sandbox.layout import SandboxKind
from engram.studies.verify.cores import Cores
from engram.studies.verify.overlap import overlaps
from engram.studies.verify.reading import STANDARDS, inconsistencies, shortfalls
from engram.studies.verify.running import Trial
from engram.tasks.catalogue import is_shipped
from engram.tasks.task import Task


@dataclass(frozen=True)
class Proof:
    task: str
    problems: list[str]
    reference_cpu_seconds: float | None
    remarks: list[str] = field(default_factory=list)  # worth a look, and no bar to the proof


async def prove(task: Task, sandbox: SandboxKind, repeat: int, standard: bool, cores: Cores) -> Proof:
    standard = standard or is_shipped(task)
    trial = Trial(Grader(task, sandbox), cores)
    allowed = STANDARDS[task.split].cpu_seconds
    try:
        task.check_whole()
        trial.problems += inconsistencies(task)
        if standard:
            trial.problems += shortfalls(task)
        await trial.run(repeat)
        if standard and (trial.reference_cpu_seconds or 0) > allowed:
            await trial.time_reference_alone()
    except (InputError, GradingFault) as error:
        trial.problems.append(str(error))
    if standard and (used := trial.reference_cpu_seconds or 0) > allowed:
        trial.problems.append(
            f"the hidden cases take the reference {used:.0f} s of CPU, and the standard allows {allowed}"
        )
    return Proof(task.id, list(dict.fromkeys(trial.problems)), trial.reference_cpu_seconds)


async def prove_all(
    tasks: Sequence[Task], sandbox: SandboxKind, repeat: int, standard: bool
) -> AsyncIterator[Proof]:
    problems, remarks = overlaps(tasks)
    cores = Cores(os.cpu_count() or 1)
    proofs = [asyncio.create_task(prove(task, sandbox, repeat, standard, cores)) for task in tasks]
    for pending in proofs:
        proof = await pending
        yield replace(proof, problems=proof.problems + problems[proof.task], remarks=remarks[proof.task])
