"""The `tabiya` command."""

import shutil
import signal
import sys
import sysconfig

from ._native import run


def main() -> int:
    # Python would put Ctrl-C off until the command is over.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = shutil.which("tabiya", path=sysconfig.get_path("scripts")) or sys.argv[0]
    return run(program, ["tabiya", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
