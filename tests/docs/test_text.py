"""What the manual quotes, names and links to exists.

A block of code is a whole C program, which test_transcripts.py builds and runs, or an excerpt of a
file that the page links to and that another test runs.
"""

import functools
import os
import re
import textwrap
import unittest

from pages import PAGES, ROOT, Page

CODE = {"c", "fortran", "python", "cmake", "meson"}
OUR_PROGRAM = re.compile(r"\bstencil-(info|bench|tsunami|flow|pde|seismic|poisson)\b")
FLAGS_OF_TOOLS = {"--suite", "--no-suite", "--setup", "--static", "--variable"}
FLAGS_OF_TOOLS |= {"--oversubscribe", "--allow-run-as-root"}


@functools.cache
def contents(*patterns):
    """The text of the files that match, apart from these tests."""
    paths = (path for pattern in patterns for path in ROOT.glob(pattern))
    return "\n".join(path.read_text("utf-8") for path in paths if path.parent.name != "docs")


def is_excerpt(text, path):
    wanted = text.splitlines()
    lines = path.read_text(encoding="utf-8").splitlines()
    runs = (lines[n : n + len(wanted)] for n, line in enumerate(lines) if wanted[0].strip() in line)
    return any(textwrap.dedent("\n".join(run)).splitlines() == wanted for run in runs)


def is_run_by_a_test(path):
    if path.parent.name == "tutorial" and path.suffix == ".c":
        return f'{path.stem}"' in contents("tests/programs/test_tutorial.py")
    name = path.parent.name if path.name in ("CMakeLists.txt", "meson.build") else path.name
    runners = contents("tests/**/test_*.py", "tests/**/gate_*.py", "tests/**/*.build")
    return re.search(rf"\b{re.escape(name)}\b", runners)


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def flags_of(*programs):
    sources = contents(*(f"examples/{name}/*.c" for name in ("common", *programs)))
    return set(re.findall(r'"(--[a-z-]+)"', sources))


def command_lines(page):
    blocks = (block.text for block in page.blocks if block.language in ("sh", "console"))
    return "".join(blocks).replace("\\\n", " ").splitlines() + page.spans()


class Manual(unittest.TestCase):
    maxDiff = None

    def assert_none(self, faults_of):
        self.assertEqual([f"{page.name}: {each}" for page in PAGES for each in faults_of(page)], [])

    def test_every_block_is_of_a_known_kind(self):
        def faults(page):
            known = CODE | {"console", "sh", "text"}
            yield from (block.place for block in page.blocks if block.language not in known)
            yield from re.findall(r".*(?:```|~~~).*", page.prose)
            # Formulas and samples of files may go without a language. Code and commands may not.
            plain = re.findall(r"^ {4}.*", page.prose, re.MULTILINE)
            plain += (block.text for block in page.blocks if block.language == "text")
            code = r"stencil_\w+\(|#include|^\s*(\./run|meson|mpirun|stencil-\w+) "
            yield from (text for text in plain if re.search(code, text, re.MULTILINE))

        self.assert_none(faults)

    def test_code_is_run_here_or_is_an_excerpt_of_what_a_test_runs(self):
        def faults(page):
            sources = [path for path, _ in page.links() if path.is_file() and path.suffix != ".png"]
            sources = [path for path in sources if is_run_by_a_test(path)]
            run_here = {transcript.program for transcript in page.transcripts()}
            code = (each for each in page.blocks if each.language in CODE and each not in run_here)
            for block in code:
                if not any(is_excerpt(block.text, path) for path in sources):
                    yield block.place

        self.assert_none(faults)

    def test_the_tutorial_leads_through_all_its_programs_and_each_is_tested(self):
        linked = {path for path, _ in Page(ROOT / "docs/tutorial.md").links()}
        programs = sorted(ROOT.glob("examples/tutorial/*.c"))
        self.assertTrue(programs)
        self.assertEqual(
            [p.name for p in programs if p not in linked or not is_run_by_a_test(p)], []
        )

    def test_the_librarys_names_exist(self):
        declared = contents("include/stencil/*")
        variables = contents("lib/**/*.c", "tests/**/*.[ch]", "tests/**/*.py", ".ci/*.py")
        names = set(re.findall(r"\b(?:stencil|STENCIL)_\w+", declared))
        names |= set(re.findall(r"[\"'](STENCIL_\w+)[\"']", variables))

        def faults(page):
            for name in re.findall(r"(?<![\w/.-])(?:stencil|STENCIL)_\w*", page.text):
                is_prefix = name.endswith("_") and any(each.startswith(name) for each in names)
                if name not in names and not is_prefix:
                    yield name
            # The second of a pair is often shortened, as in `stencil_field_write` and `_read`.
            endings = (span for span in page.spans() if re.fullmatch("(_[a-z]+)+|(_[A-Z]+)+", span))
            yield from (end for end in endings if not any(each.endswith(end) for each in names))

        self.assert_none(faults)

    def test_the_programs_have_their_flags(self):
        def faults(page):
            of_this_page = flags_of(*sorted(set(OUR_PROGRAM.findall(page.text))))
            for line in command_lines(page):
                if program := OUR_PROGRAM.search(line):
                    yield from flags_in(line[program.end() :]) - flags_of(program[1])
                elif line.startswith("--"):
                    yield from flags_in(line) - of_this_page - FLAGS_OF_TOOLS

        self.assert_none(faults)

    def test_paths_in_the_repository_exist(self):
        def faults(page):
            top = r"(?<![\w/.$}-])(?:lib|kernels|examples|tests|docs|\.ci)/[\w./*-]*"
            for path in re.findall(top, "\n".join(command_lines(page))):
                if not any(ROOT.glob(path.replace("NAME", "*").rstrip("/"))):
                    yield path

        self.assert_none(faults)

    def test_links_and_anchors_exist(self):
        def faults(page):
            for path, anchor in page.links():
                if not path.exists() or (anchor and anchor not in Page(path).anchors()):
                    yield f"{os.path.relpath(path, ROOT)}#{anchor}"

        self.assert_none(faults)

    def test_no_page_or_picture_is_left_out(self):
        listed = {path for path, _ in Page(ROOT / "docs/README.md").links()}
        shown = {path for page in PAGES for path, _ in page.links()}
        pages = {page.path for page in PAGES if page.path.name != "README.md"}
        self.assertEqual((pages - listed) | (set(ROOT.glob("docs/images/*.png")) - shown), set())
