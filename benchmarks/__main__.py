"""Times the built binaries beside what a user would pick instead. A case fails if its peer's answer differs."""

import argparse
import importlib
import os
import pkgutil
import re
import sys
import tempfile
import traceback
from pathlib import Path

from benchmarks import cases
from benchmarks.frame import SIZES, Bench


def main() -> int:
    modules = {info.name: importlib.import_module(f"{cases.__name__}.{info.name}")
               for info in pkgutil.iter_modules(cases.__path__)}
    listing = "\n".join(f"  {name:12} {(module.__doc__ or '').splitlines()[0]}" for name, module in modules.items())
    parser = argparse.ArgumentParser("./dev bench", description=__doc__, epilog=f"cases:\n{listing}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: all")
    parser.add_argument("--size", action="append", choices=SIZES, help="default: all; large is ten times usual")
    parser.add_argument("--only", default="", metavar="REGEX", help="skip the inputs whose labels do not match")
    parser.add_argument("--full", action="store_true", help="also run the inputs and peers that take minutes")
    parser.add_argument("--seed", type=int, default=0, help="of the inputs")
    arguments, failed = parser.parse_args(), []
    if unknown := set(arguments.cases) - set(modules):
        parser.error(f"no case is named {', '.join(sorted(unknown))}; there are {', '.join(modules)}")

    for variable in [name for name in os.environ if name.startswith("IRD_")]:
        del os.environ[variable]
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else os.uname().machine}, {len(os.sched_getaffinity(0))} cores, "
          f"load {os.getloadavg()[0]:.1f}, seed {arguments.seed}")
    for name in arguments.cases or modules:
        print(f"\n{name}: {(modules[name].__doc__ or '').splitlines()[0]}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            try:
                modules[name].run(Bench(Path(folder), arguments.seed, arguments.size or SIZES, arguments.only,
                                        arguments.full))
            except Exception:  # The other cases' figures are still wanted.
                traceback.print_exc()
                failed.append(name)
    if failed:
        print(f"\nfailed: {', '.join(failed)}")
    return int(bool(failed))


sys.exit(main())
