"""The options of the commands that start a run. Each is also a key of the config file."""

from pathlib import Path
from typing import Annotated, Any

import typer


def _option(panel: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel=panel, show_default=False)


def _flag(panel: str, name: str, help: str) -> Any:
    return typer.Option(name, help=help, rich_help_panel=panel)


WHAT, BANKS, WHO, LIMITS, WHERE = "What to run", "Banks", "Agent and user", "Limits", "Where"

Tasks = Annotated[str | None, _option(WHAT, "learning, transfer, all, ids or folders, with commas.", "TASKS")]
Repeats = Annotated[
    int | None, _option(WHAT, "Of each task in each arm. 1, or 3 when arms are compared.", "N")
]
Seed = Annotated[int | None, _option(WHAT, "For the order in which arms start.", "N")]
Config = Annotated[
    Path | None, _option(WHAT, "TOML with these names, and an endpoint for each role.", "FILE")
]
DryRun = Annotated[
    bool, _flag(WHAT, "--dry-run", "Print the plan and a range for its cost, and run nothing.")
]

Bank = Annotated[list[str] | None, _option(BANKS, "A folder of skills, as an arm. Repeatable.", "[NAME=]DIR")]
Placebo = Annotated[bool, _flag(BANKS, "--placebo", "Add an arm with a bank of that size and no advice.")]
PreloadSkills = Annotated[bool, _flag(BANKS, "--preload-skills", "Put the whole bank in the prompt.")]
PointAtSkills = Annotated[bool, _flag(BANKS, "--point-at-skills", "Tell the agent to read the skills.")]
Evolve = Annotated[
    str | None,
    _option(BANKS, "Your harness, or `builtin`: it writes the next bank after each batch.", "COMMAND"),
]
BatchSize = Annotated[int | None, _option(BANKS, "Learning tasks between two steps of --evolve. 5.", "N")]
EvolveMinutes = Annotated[float | None, _option(BANKS, "For one step of your harness. 60.", "N")]
Waivers = Annotated[Path | None, _option(BANKS, "Audit findings that you have reviewed, as TOML.", "FILE")]

Agent = Annotated[
    str | None, _option(WHO, "builtin, reference, codex, claude-code, command or manual.", "NAME")
]
Model = Annotated[str | None, _option(WHO, "openai:NAME or anthropic:NAME.", "MODEL")]
BaseUrl = Annotated[str | None, _option(WHO, "A compatible server, such as vLLM or Ollama.", "URL")]
ApiKeyEnv = Annotated[str | None, _option(WHO, "The variable that holds the key.", "NAME")]
User = Annotated[str | None, _option(WHO, "`scripted`, or a model. By default, the agent's model.", "USER")]

Concurrency = Annotated[int | None, _option(LIMITS, "Trajectories at once. With a model, 8.", "N")]
MaxMinutes = Annotated[float | None, _option(LIMITS, "Of coding time, for each trajectory.", "N")]
MaxTokens = Annotated[int | None, _option(LIMITS, "The agent's, in and out, for each trajectory.", "N")]
MaxCost = Annotated[float | None, _option(LIMITS, "For the run, which pauses there.", "USD")]
MaxRequests = Annotated[int | None, _option(LIMITS, "Model requests in flight, over the whole run.", "N")]

Sandbox = Annotated[str | None, _option(WHERE, "`none` runs the agent with no isolation.", "bwrap|none")]
Cluster = Annotated[str | None, _option(WHERE, "A Ray cluster. By default, this machine alone.", "ADDRESS")]
Out = Annotated[Path | None, _option(WHERE, "A new folder for the run. By default, in runs/.", "DIR")]
