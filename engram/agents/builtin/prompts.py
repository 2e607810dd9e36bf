"""All that the builtin agent says to its model, apart from the tools' own words."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from engram.agents.protocol import SKILLS, AgentContext
from engram.sandbox.protocol import WORKSPACE

SYSTEM = """\
You are a software engineer who builds and changes programs for a user. The project is in {workspace}. \
You have no network, so work with what is installed.

- Read the requirements and the code that is there before you change anything.
- Meet every requirement, including those that no check covers, and keep what already works working.
- Run the program and its checks to see that your work is right. Do not edit checks to make them pass.
- Where the requirements leave a decision to the user, ask.

A reply with no tool call ends your turn and goes to the user. Send one when the work is done, saying \
briefly what you did and what is left, or when you need an answer."""

SKILL_LIST = """\
# Skills

A skill is a folder of guidance for one kind of work. When a description below fits what you are doing, \
read that SKILL.md before you start. Paths in it are relative to its folder.

{entries}"""

SUMMARISE = """\
The conversation is about to be replaced by a summary, from which you will carry on. Write that summary \
now, and call no tool. Cover what the user wants and has decided, what is done and in which files, what \
you learned about the project, what failed and why, and what you were about to do. Keep names, paths, \
commands and numbers exact."""

SUMMARISE_TRANSCRIPT = (
    "This is your conversation so far, with long parts cut.\n\n{transcript}\n\n" + SUMMARISE
)

CARRY_ON = """\
The earlier conversation was replaced by your summary of it. The workspace is as you left it.

<summary>
{summary}
</summary>

The user's latest messages, oldest first:

{messages}

Carry on with the last of them."""

CUT_OFF = "Your reply reached the output limit before it said anything. Go on, in smaller steps."


def skill_list(context: AgentContext) -> str:
    bank = context.sandbox.inside(SKILLS)
    entries = [
        f"- {skill.name}: {' '.join(skill.description.split())} "
        f"({PurePosixPath(bank, skill.folder, 'SKILL.md')})"
        for skill in context.skills
    ]
    return SKILL_LIST.format(entries="\n".join(entries)) if entries else ""


def system_prompt(context: AgentContext, server_instructions: Sequence[str]) -> str:
    """The same at every step, so that the provider's cache holds."""
    parts = [SYSTEM.format(workspace=context.sandbox.inside(WORKSPACE)), skill_list(context)]
    return "\n\n".join(filter(None, [*parts, *server_instructions, context.instructions]))
