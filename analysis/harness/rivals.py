"""The same shell steps through other harnesses, each in a Python of its own, unsandboxed."""

import subprocess
import sys
from pathlib import Path

from analysis.harness.model import Model
from analysis.harness.running import cleared_environment

MINI_SWE_AGENT = """
import sys
from minisweagent.agents.default import DefaultAgent
from minisweagent.config import get_config_from_spec
from minisweagent.environments.local import LocalEnvironment
from minisweagent.models.litellm_model import LitellmModel

config = get_config_from_spec("mini.yaml")
reach = {"api_base": sys.argv[1], "api_key": "none"}
model = LitellmModel(model_name="openai/script", model_kwargs=reach, cost_tracking="ignore_errors")
prompts = {name: config["agent"][name] for name in ("system_template", "instance_template")}
DefaultAgent(model, LocalEnvironment(), **prompts, cost_limit=0).run("Take your steps.")
"""

INSPECT = """
import sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool
from inspect_ai.util import sandbox

@tool
def bash():  # Inspect's own starts a login shell, which would add this machine's profile to its time
    async def execute(command: str) -> str:
        '''Run a shell command.

        Args:
            command: The command.
        '''
        return (await sandbox().exec(["bash", "-c", command])).stdout
    return execute

task = Task([Sample("Take your steps.")], solver=[use_tools(bash()), generate()], sandbox="local")
eval(task, model="openai-api/local/script", model_base_url=sys.argv[1], display="none")
"""

OFFLINE = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LOCAL_API_KEY": "none", "MSWEA_SILENT_STARTUP": "1"}


def run_rival(python: Path, script: str, model: Model, folder: Path) -> None:
    model.last_command = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
    with model.serving():
        argv = [str(python.absolute()), "-c", script, model.url]
        done = subprocess.run(
            argv, cwd=folder, env=cleared_environment(folder) | OFFLINE, capture_output=True, text=True
        )
    if done.returncode or len(model.asked_at) != model.steps + 1:
        sys.exit(f"{python} took {len(model.asked_at)} steps:\n{done.stdout}{done.stderr}")
