"""One turn of mini-swe-agent under Engram's `command` agent. docs/agents.md has the contract."""

import json
import os
import sys
from pathlib import Path

import yaml
from minisweagent import package_dir
from minisweagent.agents.default import DefaultAgent
from minisweagent.environments.local import LocalEnvironment
from minisweagent.models import get_model

CONVERSATION = Path.home() / "conversation.json"
HOW_TO_REPLY = (
    "\nThe user reads only the lines that your last command prints after "
    "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT. Put your summary or your question there, with printf."
)
GATEWAY_SECONDS = 86_400  # the gateway retries, and decides how long a model may take


class ContinuingAgent(DefaultAgent):
    """`run` starts each conversation afresh, so the earlier turns are put back before its first step."""

    earlier: list[dict]

    def step(self) -> list[dict]:
        if self.earlier:
            message = self.model.format_message(role="user", content=self.extra_template_vars["task"])
            self.messages, self.earlier = [*self.earlier, message], []
        return super().step()


def main() -> None:
    config = yaml.safe_load((package_dir / "config" / "mini.yaml").read_text())
    config["model"]["model_kwargs"] |= {"timeout": GATEWAY_SECONDS, "max_retries": 0}
    model = get_model(f"{os.environ['ENGRAM_PROVIDER']}/{os.environ['ENGRAM_MODEL']}", config["model"])
    agent = ContinuingAgent(
        model,
        LocalEnvironment(timeout=120, **config["environment"]),
        system_template=config["agent"]["system_template"] + HOW_TO_REPLY,
        instance_template=config["agent"]["instance_template"],
        cost_limit=0,  # Engram keeps the budgets
    )
    agent.earlier = json.loads(CONVERSATION.read_text()) if CONVERSATION.exists() else []
    reply, sys.stdout = sys.stdout, sys.stderr  # the libraries' own printing is not for the user
    ending = agent.run(sys.stdin.read())
    if ending["exit_status"] != "Submitted":
        sys.exit(f"mini-swe-agent stopped: {ending['exit_status']}")

    # The call that submits gets no result, and providers refuse a history with such a call.
    *messages, _ = agent.messages
    submitted = {"output": "Sent to the user.", "returncode": 0, "exception_info": ""}
    results = [submitted] * len(messages[-1]["extra"]["actions"])
    messages += model.format_observation_messages(messages[-1], results, agent.get_template_vars())
    CONVERSATION.write_text(json.dumps(messages))
    print(ending["submission"].strip() or "Done.", file=reply)


if __name__ == "__main__":
    main()
