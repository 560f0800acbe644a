"""Writes the API reference in Markdown: a page for each header, and an index."""

import re
import textwrap
from collections.abc import Iterator

import fortran
from arguments import Types
from headers import Constants, Declaration, Function, Group, Header, Inline, declared

BANNER = "<!-- Made from the C headers by `./run generate`. Do not edit. -->"
INDEX = """\
# API reference

Every public function, by header. [stencil.h](stencil.md) has the conventions that hold for all of
them, and on a page, text under a horizontal line applies to the entries below it. Fortran has the
same functions: where the arguments differ, an entry gives them, with optional ones in brackets, and
[fortran.md](../fortran.md) has the rules.\
"""
# The first headers of each part, in the order in which a program meets them. The rest follow.
PARTS = {
    "Grids and fields": "stencil status version device context grid field kernel mpi opencl",
    "Solvers": "solver conditions iteration state",
    "Files: libstencil-io": "io",
}
SPECIAL = re.compile(r"`[^`]*`|\b(?:stencil/\w+\.h|docs/[\w-]+\.md|(?i:stencil)_\w+)|[*<\\]")


class Reference:
    def __init__(self, headers: list[Header]) -> None:
        self.types = Types(headers)
        self.links = {f"stencil/{header.name}.h": f"{header.name}.md" for header in headers}
        for header in headers:
            for each in declared(Declaration, [header]):
                values = each.values if isinstance(each, Constants) else {}
                for name in [each.name, *values]:
                    self.links[name] = f"{header.name}.md#{anchor(each)}"

    def marked_up(self, found: re.Match[str]) -> str:
        text = found[0]
        if text.startswith("docs/"):
            return f"[{text}](../{text.removeprefix('docs/')})"
        if text in self.links:
            return f"[`{text}`]({self.links[text]})"
        if text.lower().startswith("stencil_"):
            return f"`{text}`"
        return text if text.startswith("`") else f"\\{text}"

    def prose(self, text: str) -> str:
        marked = SPECIAL.sub(self.marked_up, " ".join(text.split()))
        return re.sub(r"^Collective\b", "**Collective**", marked)

    def comment(self, text: str) -> Iterator[str]:
        """Indented lines are a list if they start with a dash, and otherwise keep their layout."""
        for indented, plain in re.findall(r"((?:^ .*\n)+)|((?:^\S.*\n)+)", text + "\n", re.M):
            if plain:
                yield self.prose(plain)
            elif indented.lstrip().startswith("- "):
                items = re.split(r"^ +- ", indented, flags=re.MULTILINE)[1:]
                yield "\n".join(f"- {self.prose(item)}" for item in items)
            else:
                yield f"```text\n{textwrap.dedent(indented)}```"

    def fortran_calls(self, group: Group) -> Iterator[str]:
        for function in (each for each in group.declarations if isinstance(each, Function)):
            call = fortran.synopsis(function, self.types)
            if call != f"{function.name}({', '.join(each.name for each in function.parameters)})":
                yield f"Fortran: `{call}`"

    def entry(self, group: Group) -> Iterator[str]:
        if not group.declarations:
            yield "---"
            yield from self.comment(group.comment)
            return
        first, *others = group.declarations
        if others:
            yield "".join(f'<a id="{anchor(each)}"></a>' for each in group.declarations)
        yield "## " + ", ".join(f"`{each.name}`" for each in [first, *others])
        yield "```c\n" + "\n".join(map(source_of, group.declarations)) + "\n```"
        yield from self.comment(group.comment)
        yield from self.fortran_calls(group)

    def page(self, header: Header) -> Iterator[str]:
        yield from [BANNER, f"# stencil/{header.name}.h"]
        source = f"../../include/stencil/{header.name}.h"
        yield f"[Index](README.md) · [Source]({source})"
        yield from self.comment(header.introduction)
        for group in header.groups:
            yield from self.entry(group)

    def listing(self, header: Header) -> Iterator[str]:
        yield f"### [stencil/{header.name}.h]({header.name}.md)"
        yield self.prose(summary_of(header))
        functions = [*declared(Function, [header]), *declared(Inline, [header])]
        if functions:
            yield ",\n".join(f"[`{each.name}`]({self.links[each.name]})" for each in functions)

    def index(self, headers: list[Header]) -> Iterator[str]:
        yield from [BANNER, INDEX]
        for title, members in parts_of(headers).items():
            yield f"## {title}"
            for header in members:
                yield from self.listing(header)


def anchor(declaration: Declaration) -> str:
    return declaration.name.lower()


def source_of(declaration: Declaration) -> str:
    """Without the export macro, and with later lines moved left to match."""
    macro = "STENCIL_API "
    if not declaration.source.startswith(macro):
        return declaration.source + (";" if isinstance(declaration, Inline) else "")
    return declaration.source.removeprefix(macro).replace("\n" + " " * len(macro), "\n")


def summary_of(header: Header) -> str:
    """The first sentence, or what leads up to an equation."""
    return re.split(r"\.\s|\.$|:\n\n", header.introduction)[0] + "."


def parts_of(headers: list[Header]) -> dict[str, list[Header]]:
    rest = {header.name: header for header in sorted(headers, key=lambda header: header.name)}
    parts = {title: [rest.pop(name) for name in names.split()] for title, names in PARTS.items()}
    _, solvers, files = parts.values()
    for header in rest.values():
        (files if header.is_io else solvers).append(header)
    return parts


def pages(headers: list[Header]) -> dict[str, str]:
    reference = Reference(headers)
    blocks = {f"{header.name}.md": reference.page(header) for header in headers}
    blocks["README.md"] = reference.index(headers)
    return {name: "\n\n".join(each) + "\n" for name, each in blocks.items()}
