"""Run `meson test` and count its cases: run_tests.py BUILD_DIR [MESON_TEST_ARGUMENT...].

Meson's own summary counts programs, each of which holds many cases.
"""

import json
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

PLAN = re.compile(r"^1\.\.(\d+)", re.MULTILINE)
CASE = re.compile(r"^(ok|not ok)\b(.*)", re.MULTILINE)
OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}


def case_outcome(verdict: str, rest: str) -> str:
    """Classify one TAP line."""
    if verdict != "ok":
        return "failed"
    return "skipped" if "# skip" in rest.lower() else "passed"


def count_cases(result: str, output: str) -> Counter[str]:
    """Count the cases of one program, given Meson's verdict on it and its standard output."""
    outcome = OUTCOMES.get(result, "failed")
    cases = Counter(case_outcome(*case) for case in CASE.findall(output))
    if outcome == "failed":
        # A crash or a time-out fails the cases that never ran, and a leak at exit counts as one.
        planned = int(plan[1]) if (plan := PLAN.search(output)) else 0
        cases["failed"] = max(1, cases["failed"] + max(0, planned - cases.total()))
    return cases or Counter([outcome])


def main() -> int:
    """Succeed if Meson does, no case failed, and at least one passed."""
    build, *arguments = sys.argv[1:]
    logs = Path(build, "meson-logs").resolve()
    wrapper = [sys.executable, str(Path(__file__).resolve().with_name("one_core.py")), str(logs)]
    log = logs / f"testlog-{Path(wrapper[0]).name}.json"
    log.unlink(missing_ok=True)
    command = ["meson", "test", "-C", build, "--no-rebuild", "--print-errorlogs", *arguments]
    status = subprocess.run([*command, "--wrapper", shlex.join(wrapper)], check=False).returncode

    total: Counter[str] = Counter()
    for line in log.read_text(encoding="utf-8").splitlines() if log.exists() else []:
        program = json.loads(line)
        total += count_cases(program["result"], program["stdout"] or "")
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return int(status != 0 or total["failed"] > 0 or total["passed"] == 0)


if __name__ == "__main__":
    sys.exit(main())
