"""The Fortran modules and the reference are what the headers give today."""

import unittest

from generate import REFERENCE, ROOT, generated_files


class Generated(unittest.TestCase):
    def test_the_files_are_current(self):
        wanted = generated_files()
        paths = {*wanted, *REFERENCE.glob("*.md")}
        stale = [
            str(path.relative_to(ROOT))
            for path in sorted(paths)
            if not path.exists() or path.read_text(encoding="utf-8") != wanted.get(path)
        ]
        self.assertEqual(stale, [], "`./run generate` remakes them")
