"""The manual's pages, taken apart into prose and fenced blocks."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str


@dataclass(frozen=True)
class Transcript:
    """A console block, and the whole C program that the page shows before it, if any."""

    console: Block
    program: Block | None

    def commands(self):
        """Each line after a `$ `, with the lines that it prints."""
        parts = re.split(r"^\$ (.*)\n", self.console.text, flags=re.MULTILINE)
        if parts[0]:
            raise ValueError(f"{self.console.place} does not start with a command")
        return list(zip(parts[1::2], map(str.splitlines, parts[2::2]), strict=True))


class Page:
    def __init__(self, path):
        self.path = path
        self.name = str(path.relative_to(ROOT))
        self.text = path.read_text(encoding="utf-8")
        self.prose = FENCE.sub("", self.text)
        self.blocks = [self.block(match) for match in FENCE.finditer(self.text)]

    def block(self, match):
        line = self.text.count("\n", 0, match.start()) + 1
        return Block(f"{self.name}:{line}", match[2], textwrap.dedent(match[3]))

    def transcripts(self):
        program = None
        for block in self.blocks:
            if block.language == "c" and "int main(" in block.text:
                program = block
            elif block.language == "console":
                yield Transcript(block, program)
                program = None

    def spans(self):
        """The pieces of code within the prose."""
        return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose)]

    def links(self):
        """The file and the anchor of each link and picture within the repository."""
        targets = re.findall(r'(?:\]\(|src=")([^)"]+)', re.sub(r"`[^`]+`", "", self.prose))
        for target in targets:
            if "://" not in target:
                file, _, anchor = target.partition("#")
                yield (self.path.parent / file).resolve() if file else self.path, anchor

    def anchors(self):
        """As GitHub makes them from the headings."""
        headings = re.findall(r"^#+ (.*)", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


PAGES = [Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]
