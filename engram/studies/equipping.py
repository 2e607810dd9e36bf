"""Giving an agent its arm's bank."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import PurePosixPath

from engram.agents.protocol import SKILLS, Skill
from engram.agents.registry import agent_class
from engram.agents.skill_links import linked_paths
from engram.banks.bank import load_bank
from engram.banks.listing import ListingCheck
from engram.banks.prompting import POINTER, preloaded
from engram.events import OfferedSkill, SkillsOffered
from engram.runner.job import JobContext
from engram.sandbox.protocol import Mount
from engram.settings import Settings
from engram.trajectory.seat import Equipment


@contextlib.asynccontextmanager
async def with_bank(
    equipment: Equipment, folder: str | None, settings: Settings, context: JobContext
) -> AsyncIterator[Equipment]:
    """`folder` is the hash of the run's copy, or None in the baseline."""
    if folder is None:
        yield equipment
        return
    if settings.sandbox == "bwrap":
        path, inside = await context.shared(folder), SKILLS
    else:  # nothing makes it read-only, so no two trajectories may share it
        path = context.scratch / "skills"
        inside = str(path)
        await context.restore(folder, path)
    bank = await asyncio.to_thread(load_bank, path)
    preload = settings.preload_skills
    paths = {skill.name: [str(PurePosixPath(inside, skill.folder))] for skill in bank.skills}
    if own_folder := getattr(agent_class(settings.agent), "skills_folder", None):
        for name, link in linked_paths(own_folder, paths).items():
            paths[name].append(link)
    offered = [OfferedSkill(name=name, paths=places) for name, places in paths.items()]
    context.emit(SkillsOffered(skills=offered, preloaded=preload))
    instructions = [
        equipment.instructions,
        await asyncio.to_thread(preloaded, bank, inside) if preload else "",
        POINTER if settings.point_at_skills else "",
    ]
    listed = [Skill(name=s.name, description=s.description, folder=s.folder) for s in bank.skills]
    check = ListingCheck(bank.skills, context.emit, preloaded=preload)
    yield replace(
        equipment,
        mounts=[*equipment.mounts, Mount(path, SKILLS)],
        instructions="\n\n".join(filter(None, instructions)),
        skills=[] if preload else listed,
        inspect_request=None if context.restored else check.inspect,
    )
    check.finish()
