"""A real model in both seats. It is far too small to solve anything, and talks nonsense."""

import os
import socket
import subprocess
import urllib.request
from typing import get_args

import pytest

from engram.events import Outcome
from tests.outside import KEPT, python_environment
from tests.runs import engram, environment, rows, small_task, wait_for

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def served(tmp_path):
    packages = ["torch==2.13.0", "transformers[serving]", "requests"]
    # Compiling them all takes minutes, and little of them is imported.
    programs = python_environment("small-model", "--no-compile", *packages) / "bin"
    hub = {name: value for name, value in os.environ.items() if name.startswith(("HF_HUB_", "SSL_CERT_"))}
    env = environment(tmp_path, HF_HOME=str(KEPT / "models"), **hub)
    wanted = ["*.json", "*.safetensors"]
    download = f"import huggingface_hub as hub; hub.snapshot_download({MODEL!r}, allow_patterns={wanted})"
    subprocess.run([programs / "python", "-c", download], env=env, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def is_up():
        assert server.poll() is None
        try:
            return urllib.request.urlopen(f"http://127.0.0.1:{port}/health").status == 200
        except OSError:
            return False

    argv = [programs / "transformers", "serve", MODEL, "--host", "127.0.0.1", "--port", str(port)]
    server = subprocess.Popen(argv, env=env | {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"})
    try:
        wait_for(is_up, seconds=600)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        server.wait()


@pytest.mark.slow
def test_a_trajectory_ends_with_a_named_outcome_and_real_usage(tmp_path, served):
    (tmp_path / "config.toml").write_text("[roles.agent]\nmax_output_tokens = 48\ncontext_window = 8192\n")
    task = small_task(tmp_path, more="rounds = 2")
    model = ["--model", f"openai:{MODEL}", "--base-url", served, "--config", "config.toml"]
    engram(tmp_path, "run", "--tasks", task, *model, "--max-tokens", 20_000, "--out", "run")
    (row,) = rows(tmp_path / "run")
    print(row)
    assert row["outcome"] in get_args(Outcome) and row["score"] == "0.0"
    assert min(int(row[name]) for name in ("context_tokens", "user_context_tokens")) > 100
    assert min(int(row[name]) for name in ("output_tokens", "user_output_tokens")) > 0
