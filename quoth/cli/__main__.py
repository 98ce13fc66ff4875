"""`python -m quoth.cli`."""

import sys

from quoth.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
