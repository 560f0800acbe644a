"""Compare the ABI with the baselines beside this file, or rewrite them.

    PYTHONPATH=.ci/api abi.py check BUILD_DIR
    PYTHONPATH=.ci/api abi.py write

Types are read from stand-ins: libraries with an empty body for each function of the public headers,
linked with the real version scripts. So a baseline holds nothing private, and the real libraries
need no debug information. Their definitions cannot differ, since only a public declaration makes a
function visible. Their sonames, symbols and symbol versions are compared directly.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from headers import Constants, Function, declared, read_headers

ROOT = Path(__file__).resolve().parents[2]
VERSION_SCRIPTS = {"libstencil": "lib/stencil.map", "libstencil-io": "lib/io/stencil-io.map"}
BASELINES = [*VERSION_SCRIPTS, "enums"]
ABIDIFF = ["abidiff", "--no-default-suppression", "--no-architecture", "--no-added-syms"]
ABIDW = [
    *["abidw", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-architecture"],
    *["--no-elf-needed", "--no-parameter-names", "--type-id-style", "hash"],
]


def dump_stand_in(tree, name, definitions, folder, *link_flags):
    """Builds a library of `definitions`, and writes its description to NAME.abi in `folder`."""
    headers = sorted((tree / "include/stencil").glob("*.h"))
    includes = [f"#include <stencil/{header.name}>" for header in headers]
    (folder / f"{name}.c").write_text("\n".join([*includes, *definitions, ""]))
    # Always GCC, since compilers spell the names of the basic types differently.
    compiler = ["gcc", "-g", "-w", "-shared", "-fPIC", "-DSTENCIL_NO_MPI_WRAPPERS"]
    for command in (
        [*compiler, f"-I{tree}/include", *link_flags, f"{name}.c", "-o", name],
        [*ABIDW, "--out-file", f"{name}.abi", name],
    ):
        subprocess.run(command, cwd=folder, check=True)
    if (folder / f"{name}.abi").read_text().count("<function-decl") < max(1, len(definitions)):
        raise RuntimeError(f"abidw has not described every function of {name}")


def dump(tree, folder):
    """Describes the ABI of a source tree, in a file for each of BASELINES."""
    headers = read_headers(tree / "include/stencil")
    functions = {each.name: each.source.rstrip(";") for each in declared(Function, headers)}
    for library, script in VERSION_SCRIPTS.items():
        listed = re.findall(r"\b(stencil_\w+);", (tree / script).read_text())
        bodies = [f"{functions[name]} {{}}" for name in sorted(listed) if name in functions]
        flags = [f"-Wl,-soname,{library}.so.1", f"-Wl,--version-script={tree / script}"]
        dump_stand_in(tree, library, bodies, folder, *flags)
    # abidiff follows types from functions, and no real one mentions the enums of plain constants.
    enums = [each.name for each in declared(Constants, headers) if each.source[0] != "#"]
    users = [f"void uses_{name}(enum {name} value) {{}}" for name in sorted(enums)]
    dump_stand_in(tree, "enums", users, folder)


def breaks(baseline, candidate):
    """What abidiff holds against a description or a library, or "" if there are only additions."""
    done = subprocess.run(
        [*ABIDIFF, baseline, candidate], capture_output=True, text=True, check=False
    )
    return f"{baseline.name}:\n{done.stdout}{done.stderr}" if done.returncode else ""


def late_additions(baseline, candidate):
    """A released node must stay as it is, or the loader takes an old library for a new one."""
    old, new = (
        {
            each.get("name"): each.get("version")
            for each in ElementTree.parse(file).iter("elf-symbol")
        }
        for file in (baseline, candidate)
    )
    released = set(old.values()) - {None}
    return "".join(
        f"{name} is new, and needs a newer node than {node}.\n"
        for name, node in new.items()
        if name not in old and node in released
    )


def check_sources(tree, baselines):
    with tempfile.TemporaryDirectory() as folder:
        dump(tree, Path(folder))
        pairs = [(baselines / f"{name}.abi", Path(folder, f"{name}.abi")) for name in BASELINES]
        return "".join(breaks(*pair) + late_additions(*pair) for pair in pairs)


def check_libraries(build, baselines):
    return "".join(
        breaks(baselines / f"{library}.abi", (build / script).with_name(f"{library}.so"))
        for library, script in VERSION_SCRIPTS.items()
    )


def write(tree, baselines):
    with tempfile.TemporaryDirectory() as folder:
        dump(tree, Path(folder))
        for file in Path(folder).glob("*.abi"):
            (baselines / file.name).write_text(file.read_text())


def main():
    baselines = ROOT / "tests/abi"
    match sys.argv[1:]:
        case ["check", build]:
            return check_sources(ROOT, baselines) + check_libraries(Path(build), baselines) or None
        case ["write"]:
            return write(ROOT, baselines)
    return __doc__


if __name__ == "__main__":
    sys.exit(main())
