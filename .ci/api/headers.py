"""Reads the public headers, with their comments.

It knows the few forms that the API is made of, and refuses any other: a struct with members, a
variable, a variadic function, an enumerator without a value. A comment describes the declarations
from it to the next comment or blank line, and one that stands alone is a note on those below.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar


class ApiError(Exception):
    """The headers hold something that cannot be read or bound."""


@dataclass(frozen=True)
class Value:
    """A parameter or a result. `form` is what C puts around `type`: "", "*", "[]", "*[]"..."""

    name: str
    type: str
    form: str
    is_const: bool


@dataclass(frozen=True)
class Declaration:
    name: str
    source: str


class Handle(Declaration):
    """An opaque struct."""


@dataclass(frozen=True)
class Constants(Declaration):
    """An enum, or a macro. Only a macro can be without a plain number."""

    values: dict[str, int]


@dataclass(frozen=True)
class Signature(Declaration):
    result: Value
    parameters: tuple[Value, ...]


class Function(Signature):
    """One that a library exports."""


class Inline(Signature):
    """One that a header defines."""


class Callback(Signature):
    """The type of one that the caller supplies."""


@dataclass
class Group:
    comment: str = ""
    declarations: list[Declaration] = field(default_factory=list)


Kind = TypeVar("Kind", bound=Declaration)


@dataclass(frozen=True)
class Header:
    name: str
    introduction: str
    groups: list[Group]

    @property
    def is_io(self) -> bool:
        return self.name.startswith("io")


def declared(kind: type[Kind], headers: list[Header]) -> list[Kind]:
    groups = (group for header in headers for group in header.groups)
    return [each for group in groups for each in group.declarations if isinstance(each, kind)]


PIECE = re.compile(
    r"""(?P<blank>\n)
      | /\*(?P<comment>(?s:.*?))\*/\n
      | (?P<macro>\#define\ (?!STENCIL_API\b)STENCIL_\w+[ (](?:.*\\\n)*.*)\n
      | (?P<frame>\#.*|extern\ "C"\ \{|\})\n
      | (?P<inline>static\ inline\ [^{]*)\n\{\n(?s:.*?)\n\}\n
      | (?P<statement>(?:/\*(?s:.*?)\*/|[^;/])*;)\n""",
    re.VERBOSE,
)
VALUE = re.compile(r"(const )?(\w+) (\*{0,2})(?:const )?(\w+)(\[\])?")


def parse_value(text: str) -> Value:
    found = VALUE.fullmatch(text.strip())
    if not found:
        raise ApiError(f"'{text.strip()}' is not a plain parameter or result")
    const, type_name, stars, name, brackets = found.groups("")
    return Value(name, type_name, stars + brackets, bool(const))


def parse_signature(kind: type[Signature], source: str, head: str, inside: str) -> Signature:
    result = parse_value(head)
    parameters = () if inside == "void" else tuple(map(parse_value, inside.split(",")))
    return kind(result.name, source, result, parameters)


def parse_enumerator(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(\w+) = (-?\d+)", text.strip())
    if not found:
        raise ApiError(f"the enumerator '{text.strip()}' has no number")
    return found[1], int(found[2])


def parse_macro(source: str) -> Constants:
    name, rest = re.findall(r"#define (\w+)(.*)", source)[0]
    return Constants(name, source, {name: int(rest)} if rest.strip().isdigit() else {})


def parse_declaration(source: str) -> Declaration:
    text = " ".join(re.sub(r"/\*.*?\*/", "", source, flags=re.DOTALL).split())
    if found := re.fullmatch(r"typedef struct (\w+) \1;", text):
        return Handle(found[1], source)
    if found := re.fullmatch(r"(?:typedef )?enum (\w+) \{(.*)\}(?: \1)?;", text):
        return Constants(found[1], source, dict(map(parse_enumerator, found[2].split(","))))
    if found := re.fullmatch(r"typedef (\w+) \(\*(\w+)\)\((.*)\);", text):
        return parse_signature(Callback, source, f"{found[1]} {found[2]}", found[3])
    if found := re.fullmatch(r"STENCIL_API ([^(]*)\((.*)\);", text):
        return parse_signature(Function, source, found[1], found[2])
    if found := re.fullmatch(r"static inline ([^(]*)\((.*)\)", text):
        return parse_signature(Inline, source, found[1], found[2])
    raise ApiError(f"'{text}' is not a handle, an enum, a callback or a function")


def comment_text(inside: str) -> str:
    lines = re.sub(r"^ \*", "", inside, flags=re.MULTILINE)
    return textwrap.dedent(lines).strip()


def pieces_of(text: str) -> Iterator[tuple[str, str]]:
    position = 0
    while position < len(text):
        piece = PIECE.match(text, position)
        if not piece or not piece.lastgroup:
            raise ApiError(f"cannot read on from '{text[position:].splitlines()[0]}'")
        yield piece.lastgroup, piece[piece.lastgroup]
        position = piece.end()


def parse_header(name: str, text: str) -> Header:
    groups = [Group()]
    for kind, source in pieces_of(text):
        if kind == "comment":
            groups.append(Group(comment_text(source)))
        elif kind == "blank":
            groups.append(Group())
        elif kind != "frame":
            parse = parse_macro if kind == "macro" else parse_declaration
            groups[-1].declarations.append(parse(source))
    first, *others = (group for group in groups if group.comment or group.declarations)
    if first.declarations:
        raise ApiError("the header has no introduction")
    return Header(name, first.comment, others)


def read_headers(folder: Path) -> list[Header]:
    """Each header comes after those that it includes."""
    headers: dict[str, Header] = {}

    def visit(name: str) -> None:
        if name in headers:
            return
        text = (folder / f"{name}.h").read_text(encoding="utf-8")
        for included in re.findall(r"^#include <stencil/(\w+)\.h>", text, re.MULTILINE):
            visit(included)
        try:
            headers[name] = parse_header(name, text)
        except ApiError as error:
            raise ApiError(f"{name}.h: {error}") from None

    for path in sorted(folder.glob("*.h")):
        visit(path.stem)
    return list(headers.values())
