"""The `qgrid` terminal commands."""

import glob
import os
import signal
import sys

from ._qgrid import command


def main() -> int:
    """Runs the command line of this process, and returns its exit status."""
    words = sys.argv[1:]
    if os.name == "nt":  # Its shells leave it to the program to expand `*.ron`.
        words = [path for word in words for path in sorted(glob.glob(word)) or [word]]

    # Python's handler only sets a flag, which nothing would look at until the command is over.
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        return command(["qgrid", *words])
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)


if __name__ == "__main__":
    sys.exit(main())
