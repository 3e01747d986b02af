"""Runs clang-tidy on the files named, except those that passed before with the same contents and headers."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "ird", "tidy")


def compiler_flags() -> dict[Path, list[str]]:
    """Each source's include paths and macros, without GCC's precompiled header, which Clang cannot read."""
    flags = {}
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags[Path(entry["file"])] = [word for word in words if word.startswith(("-I", "-isystem", "-D", "-std="))]
    return flags


def fingerprint(source: Path, flags: list[str]) -> str:
    """Covers the source, the project's headers that it includes, the API and the checks."""
    rule = subprocess.run(["g++", "-MM", *flags, source], check=True, capture_output=True, text=True).stdout
    inputs = [Path(word) for word in shlex.split(rule.replace("\\\n", " "))[1:]]
    if any(b".pb.h" in path.read_bytes() for path in inputs):
        inputs += sorted(Path("proto").rglob("*.proto"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in [Path(".clang-tidy"), *inputs])).hexdigest()


def passes(source: Path, flags: list[str] | None) -> bool:
    if flags is None:
        print(f"{source} is in no target of the build", flush=True)
        return False
    stamp = PASSED / fingerprint(source, flags)
    if not stamp.exists():
        result = subprocess.run([TIDY, "--quiet", source, "--", "-Wthread-safety", *flags], capture_output=True,
                                text=True)
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
            return False
        stamp.touch()
    return True


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    flags, sources = compiler_flags(), [Path(name).resolve() for name in sys.argv[1:]]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda source: passes(source, flags.get(source)), sources))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} files are clean")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
