"""The `starmaze` command."""

import os
import signal
import sys

from starmaze import _engine


def main() -> None:
    """Runs the command, which ends the process."""
    # Python's own handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Without this Mesa prints errors, and the command would start afresh to set it.
    if sys.platform == "linux":
        os.environ.setdefault("XDG_RUNTIME_DIR", "/nonexistent")
    _engine.main(["starmaze", *sys.argv[1:]])


if __name__ == "__main__":
    main()
