"""The bundle's entry. Started by a double click it opens the window; with arguments it is `deskhand`."""

import sys

from deskhand.cli import main

sys.argv[1:] = sys.argv[1:] or ["desktop"]
main()
