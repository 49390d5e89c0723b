"""Have the assistant complete a tool turn on a small real model, and check the desk afterwards.

    python scripts/try_local_model.py [--cache FOLDER]

The first run needs micromamba, mamba or conda, and downloads llama.cpp from conda-forge and
SmolLM2-360M-Instruct from Hugging Face. It shows that the parts fit; a model this small is no assistant.
"""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from deskhand import Desk

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
PARTS = Path(__file__).parent / "local_model"
TOOLS = "add_tasks,find_tasks,complete_tasks"
REQUEST = 'Add a task with the title "Buy ink".'
SECONDS_TO_START = 120


def run(*command):
    subprocess.run([str(word) for word in command], check=True)


def program_in(environment, name):
    folders = (environment / folder for folder in ("bin", "Scripts", "Library/bin"))
    return shutil.which(name, path=os.pathsep.join(map(str, folders)))


def llama_server(cache):
    environment = cache / "llama"
    if not program_in(environment, "llama-server"):
        conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        if conda is None:
            sys.exit("This needs micromamba, mamba or conda, to install llama.cpp.")
        print("Installing llama.cpp …", flush=True)
        channel = ("--override-channels", "-c", "conda-forge")
        run(conda, "create", "-y", "-q", "-p", environment, *channel, "llama.cpp=*=cpu*")
    return program_in(environment, "llama-server")


def weights(cache):
    target, environment = cache / "smollm2-360m.gguf", cache / "converter"
    if not target.exists():
        print(f"Fetching and converting {MODEL} …", flush=True)
        run(sys.executable, "-m", "venv", environment)
        python = program_in(environment, "python")
        run(python, "-m", "pip", "install", "-q", "gguf==0.19.*", "huggingface_hub")
        run(python, PARTS / "fetch_as_gguf.py", MODEL, cache / "hub", target)
    return target


@contextmanager
def serving(cache):
    """The address of a server on loopback, which is stopped on leaving."""
    command = [llama_server(cache), "--model", weights(cache), "--offline", "--parallel", "1"]
    command += ["--jinja", "--chat-template-file", PARTS / "chat_template.jinja"]
    command += ["--ctx-size", "8192", "--temp", "0", "--predict", "300"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    log = cache / "server.log"
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            if not comes_up(server, f"http://127.0.0.1:{port}/health"):
                sys.exit(f"The server did not start. See {log}.")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def comes_up(server, url):
    deadline = time.monotonic() + SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            if httpx2.get(url, trust_env=False).is_success:
                return True
        time.sleep(0.25)
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache" / "deskhand" / "local-model")
    cache = parser.parse_args().cache.expanduser().resolve()
    cache.mkdir(parents=True, exist_ok=True)
    with serving(cache) as url, tempfile.TemporaryDirectory() as folder:
        print(f"$ deskhand ask --tools {TOOLS} '{REQUEST}'", flush=True)
        settings = {"DESKHAND_MODEL": "smollm2", "DESKHAND_MODEL_URL": url, "DESKHAND_MODEL_TIMEOUT": "600"}
        command = [sys.executable, "-m", "deskhand", "--desk", folder, "ask", "--tools", TOOLS, REQUEST]
        environment = os.environ | settings | {"DESKHAND_SECRET_MODEL": ""}
        status = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, check=False).returncode
        with Desk.open(folder) as desk:
            titles = [task["title"] for task in desk.call("find_tasks")["tasks"]]
            changes = [(each["actor"], each["tool"]) for each in desk.call("list_changes")["changes"]]
    print(f"\nTasks: {titles}\nJournal: {changes}")
    if (status, [title.lower() for title in titles], changes) != (
        0,
        ["buy ink"],
        [("assistant", "add_tasks")],
    ):
        sys.exit("Failed: the turn should have ended well, with that one task added by the assistant.")
    print("Passed.")


if __name__ == "__main__":
    main()
