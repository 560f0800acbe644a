"""The comparison of ABIs, on a copy of the headers and version scripts with one change planted."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import abi

SCRIPT = abi.VERSION_SCRIPTS["libstencil"]
NEW_FUNCTION = "STENCIL_API int stencil_planted(void);\n"


class Planted(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.baselines = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.baselines)
        abi.write(abi.ROOT, cls.baselines)

    def verdict(self, *edits):
        """Each edit is a file, a piece of its text, and what replaces that."""
        with tempfile.TemporaryDirectory() as folder:
            tree = Path(folder)
            shutil.copytree(abi.ROOT / "include", tree / "include")
            (tree / "lib/io").mkdir(parents=True)
            for script in abi.VERSION_SCRIPTS.values():
                shutil.copy(abi.ROOT / script, tree / script)
            for name, old, new in edits:
                file = tree / (name if "/" in name else f"include/stencil/{name}")
                self.assertIn(old, file.read_text())
                file.write_text(file.read_text().replace(old, new, 1))
            return abi.check_sources(tree, self.baselines)

    def assert_caught(self, culprit, *edits):
        self.assertIn(culprit, self.verdict(*edits))

    def test_a_removed_function(self):
        self.assert_caught("stencil_field_fill", (SCRIPT, "stencil_field_fill;", ""))

    def test_a_narrower_argument(self):
        self.assert_caught("stencil_solver_advance", ("solver.h", "int64_t steps)", "int steps)"))

    def test_another_kind_of_handle(self):
        old = "stencil_field_destroy(stencil_field"
        self.assert_caught(
            "stencil_field_destroy", ("field.h", old, "stencil_field_destroy(stencil_grid")
        )

    def test_another_callback(self):
        self.assert_caught("stencil_log_callback", ("context.h", ", void *user);", ");"))

    def test_a_changed_argument_in_the_library_for_files(self):
        old = "stencil_checkpoint_write("
        self.assert_caught(
            "stencil_checkpoint_write", ("io_checkpoint.h", old, old + "int flags, ")
        )

    def test_a_changed_enum_value(self):
        self.assert_caught("STENCIL_AOS", ("field.h", "STENCIL_AOS = 2", "STENCIL_AOS = 3"))

    def test_a_changed_constant_that_no_signature_mentions(self):
        name = "STENCIL_ALL_COMPONENTS"
        self.assert_caught(name, ("field.h", f"{name} = -1", f"{name} = -2"))

    def test_a_renamed_enum_value(self):
        self.assert_caught("STENCIL_AOS", ("field.h", "STENCIL_AOS = 2", "STENCIL_PLANTED = 2"))

    def test_a_function_added_to_a_released_node(self):
        self.assert_caught(
            "stencil_planted",
            ("field.h", "STENCIL_API", NEW_FUNCTION + "STENCIL_API"),
            (SCRIPT, "global:", "global: stencil_planted;"),
        )

    def verdict_on_library(self, soname, script):
        """On a library without debug information, as the real ones are."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "script").write_text(script)
            names = re.findall(r"(stencil_\w+);", script)
            Path(folder, "empty.c").write_text("".join(f"void {name}() {{}}" for name in names))
            link = f"-Wl,-soname,{soname},--version-script=script"
            subprocess.run(["gcc", "-shared", link, "empty.c"], cwd=folder, check=True)
            return abi.breaks(self.baselines / "libstencil.abi", Path(folder, "a.out"))

    def test_a_built_library_with_another_soname_or_node_or_without_a_function(self):
        script = (abi.ROOT / SCRIPT).read_text()
        self.assertEqual(self.verdict_on_library("libstencil.so.1", script), "")
        self.assertIn("SONAME", self.verdict_on_library("libstencil.so.2", script))
        for piece, planted in [("stencil_field_fill;", ""), ("STENCIL_1.0", "STENCIL_0.9")]:
            verdict = self.verdict_on_library("libstencil.so.1", script.replace(piece, planted))
            self.assertIn("stencil_field_fill", verdict)

    def test_additions_pass(self):
        verdict = self.verdict(
            ("field.h", "STENCIL_API", NEW_FUNCTION + "STENCIL_API"),
            (SCRIPT, "};", "};\nSTENCIL_PLANTED { global: stencil_planted; } STENCIL_1.0;"),
            ("field.h", "STENCIL_AOS = 2", "STENCIL_AOS = 2, STENCIL_TILED = 99"),
            ("grid.h", "typedef enum", "enum stencil_new { STENCIL_NEW = 1 };\ntypedef enum"),
        )
        self.assertEqual(verdict, "")
