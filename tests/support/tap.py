"""Run a file of unittest cases and speak TAP: tap.py FILE."""

import importlib
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path


def cases_in(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for entry in suite:
        if isinstance(entry, unittest.TestSuite):
            yield from cases_in(entry)
        else:
            yield entry


def main() -> int:
    path = Path(sys.argv[1])
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(path.parent))
    suite = unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(path.stem))
    cases = list(cases_in(suite))
    print(f"1..{len(cases)}", flush=True)

    result = unittest.TestResult()
    started = set()
    result.startTest = lambda case: started.add(case.id())
    suite.run(result)

    problems = result.failures + result.errors
    # A failure in a subtest is reported under a stand-in that names the case it belongs to.
    failed = {getattr(case, "test_case", case).id() for case, _ in problems}
    skipped = {case.id(): f" # SKIP {reason}" for case, reason in result.skipped}
    for number, name in enumerate((case.id() for case in cases), start=1):
        if name in failed or (problems and name not in started):
            print(f"not ok {number} - {name}")
        else:
            unstarted = "" if name in started else " # SKIP with its class"
            print(f"ok {number} - {name}{skipped.get(name, unstarted)}")
    for case, trace in problems:
        print(case, trace, sep="\n", file=sys.stderr)
    return int(not cases or not result.wasSuccessful())


if __name__ == "__main__":
    sys.exit(main())
