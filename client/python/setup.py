"""Generates the message modules from the checkout's .proto files, then builds as pyproject.toml says."""

import subprocess
from pathlib import Path

from setuptools import setup

PROTO = Path("../../proto")

if PROTO.is_dir():  # A source archive has the modules instead.
    subprocess.run(["protoc", f"-I{PROTO}", "--python_out=src", "--pyi_out=src", *PROTO.glob("ird/v1/*.proto")],
                   check=True)
setup()
