"""The tests of this folder keep up with the library."""

import re
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# They need MPI to be running, so tests/comm has their refusals.
ON_RANKS = {
    "stencil_context_create_on_node_f",
    "stencil_grid_distribute_f",
    "stencil_grid_distribute_boxes_f",
}
ALLOCATORS = (
    "malloc|calloc|realloc|reallocarray|aligned_alloc|posix_memalign|strn?dup|v?asprintf|"
    "getline|getdelim|realpath|open_memstream|fmemopen|tmpfile|fopen|fdopen|newlocale"
)


def matches(pattern, paths):
    texts = (path.read_text(encoding="utf-8") for path in paths)
    return {found for text in texts for found in re.findall(pattern, text, re.MULTILINE)}


def library():
    return (ROOT / "lib").rglob("*.[ch]")


class Coverage(unittest.TestCase):
    def test_every_public_function_is_given_wrong_arguments(self):
        public = matches(r"^STENCIL_API\b[^(;]*?(\w+)\(", (ROOT / "include/stencil").glob("*.h"))
        checks = r"\b(?:CHECK|YIELDS|YIELDS_TEXT|IGNORES_NULL)\(\s*(stencil_\w+)"
        self.assertEqual(public - ON_RANKS, matches(checks, HERE.glob("*calls*.c")))

    def test_every_call_that_can_fail_holds_the_hosts_traps(self):
        unguarded = r"^stencil_status (stencil_\w+)\([^{;]*\)\n\{\n(?!(?:(?: .*)?\n)*? +S\w+_ENTER)"
        self.assertEqual(matches(unguarded, library()), {"stencil_set_last_error"})

    def test_every_allocation_and_opencl_call_can_be_made_to_fail(self):
        called = matches(rf"\b(cl[A-Z]\w+|{ALLOCATORS})\(", library())
        wrapped = matches(r"^WRAP(?:\([^,]+, |_\w+\()(\w+?)(?:64)?[,)]", HERE.glob("wrap_*.c"))
        self.assertLess(40, len(called))
        self.assertEqual(called - wrapped, set())
