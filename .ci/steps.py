"""Runs the shell steps of a GitHub action or workflow, or of a GitLab job, as a runner would.

Usage: steps.py FILE TEXT [EXPRESSION=VALUE]...

It runs each step whose script holds TEXT, and gives the expressions in its `env` those values.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml


def steps_of(document: dict) -> list[dict]:
    if "runs" in document:
        return document["runs"]["steps"]
    if "jobs" in document:
        return [step for job in document["jobs"].values() for step in job["steps"]]
    return [{"run": "\n".join(job["script"])} for job in document.values()]


def main(file: str, text: str, *assignments: str) -> int:
    document = yaml.safe_load(Path(file).read_text())
    inputs = document.get("inputs", {})
    values = {f"inputs.{name}": about["default"] for name, about in inputs.items()}
    values.update(assignment.split("=", 1) for assignment in assignments)
    steps = [step for step in steps_of(document) if text in step.get("run", "")]
    if not steps:
        raise LookupError(f"no step of {file} holds {text!r}")
    for step in steps:
        if "${{" in step["run"]:
            raise ValueError(f"{file} puts an expression in a script, where it could run as a command")
        env = {
            name: re.sub(r"\$\{\{ (.*?) \}\}", lambda found: values[found[1]], value)
            for name, value in step.get("env", {}).items()
        }
        command = ["bash", "-e", "-o", "pipefail", "-c", step["run"]]
        if status := subprocess.call(command, env=os.environ | env):
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
