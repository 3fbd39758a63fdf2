"""Every benchmark in turn: `python -m benchmarks [HANDWRITING_FOLDER]`. Run nothing else meanwhile."""

import subprocess
import sys

for name in (
    "draw",
    "network",
    "pages",
    "interfaces",
    "training",
    "importing",
    "tutorial",
    "learning",
    "fooling",
    "load",
    "room",
    *(["accuracy"] if sys.argv[1:] else []),
):
    print(f"\n## {name}", flush=True)
    subprocess.run(
        [sys.executable, "-m", f"benchmarks.{name}", *(sys.argv[1:] if name == "accuracy" else [])],
        check=True,
    )
