"""Run a test on a core of its own: one_core.py LOCK_FOLDER COMMAND...

Most tests make thousands of tiny launches, and waking a thread on another core for each costs more
than the work. PoCL keeps two threads, which take turns, so work is divided as it is elsewhere.
A test that must see threads or ranks run at the same moment sets STENCIL_TEST_CORES=all.
"""

import fcntl
import os
import signal
import sys
from pathlib import Path


def claim(lock: Path) -> bool:
    """Try for a lock that lasts until the test ends."""
    descriptor = os.open(lock, os.O_CREAT | os.O_WRONLY, 0o644)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    os.set_inheritable(descriptor, True)
    return True


def move_to_a_free_core(locks: Path) -> None:
    """Stay free to roam if other tests have every core."""
    for core in os.sched_getaffinity(0):
        if claim(locks / f"core{core}.lock"):
            os.sched_setaffinity(0, {core})
            # Under this policy a thread that wakes waits for its turn, and finds a batch of work.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            os.environ.setdefault("POCL_MAX_PTHREAD_COUNT", "2")
            return


def main() -> None:
    """Become the test."""
    locks, *command = sys.argv[1:]
    has_threads = os.environ.get("POCL_MAX_PTHREAD_COUNT") != "1"
    wants_all = has_threads and os.environ.get("STENCIL_TEST_CORES") == "all"
    if sys.platform == "linux" and not wants_all:
        move_to_a_free_core(Path(locks))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execvp(command[0], command)


if __name__ == "__main__":
    main()
