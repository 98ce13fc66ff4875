"""The time that reading a folder's PDFs takes, beside an earlier release. Nothing is embedded or recognised.

python -m benchmarks.reading FOLDER CHECKOUT
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.hardware import describe

# It must run under either release, and each imports its own `quoth`.
PROGRAM = """
import sys, time
from pathlib import Path
from quoth.documents.read import read_draft

started = time.perf_counter()
for path in Path(sys.argv[1]).rglob("*.pdf"):
    read_draft(path.read_bytes(), path.name)
print(time.perf_counter() - started)
"""


def seconds(folder: Path, checkout: Path) -> float:
    """In a process that imports quoth from the checkout."""
    environment = {**os.environ, "PYTHONPATH": str(checkout.resolve())}
    return float(subprocess.check_output([sys.executable, "-P", "-c", PROGRAM, folder], env=environment))


def main() -> None:
    """Print the ratio. Its target is at most 2."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("checkout", type=Path)
    args = parser.parse_args()
    print(describe())
    now, before = seconds(args.folder, Path(__file__).parents[1]), seconds(args.folder, args.checkout)
    print(f"{now / before:6.2f}  {now:.1f} s, against {before:.1f} s")


if __name__ == "__main__":
    main()
