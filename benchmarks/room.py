"""A real room: thirty phones on one access point, all doing what the teacher just said."""

import argparse

from benchmarks.crowd import crowd
from benchmarks.harness import scratch_folder
from benchmarks.phones import far_away, joining

SECTIONS = {"joining": joining, "far-away": far_away, "crowd": crowd}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SECTIONS, action="append", help="a section; by default all")
    parser.add_argument("--people", type=int, default=30)
    options = parser.parse_args()
    for name in options.only or SECTIONS:
        with scratch_folder() as folder:
            SECTIONS[name](folder, options.people)


if __name__ == "__main__":
    main()
