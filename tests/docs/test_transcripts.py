"""The manual's console blocks, typed into a shell beside an installed copy, print what they show.

A whole C program before a block is pasted into the file that the block names. In what is shown,
`...` stands for any text, and the last decimal of a number may be off by one, as between devices.
"""

import re
from decimal import Decimal

from installed import ConsumerTest
from pages import PAGES, ROOT

DECIMAL = r"(-?\d+\.\d+)"
NEEDS = {"mpi": "mpi", "io": "stencil-(io|tsunami|flow|pde|seismic|poisson)"}


def agrees(printed, shown):
    parts = re.split(DECIMAL, shown)
    texts = (re.escape(text).replace(re.escape("..."), ".*") for text in parts[::2])
    match = re.fullmatch(DECIMAL.join(texts), printed)
    return match and all(
        abs(Decimal(found) - wanted) <= Decimal(1).scaleb(wanted.as_tuple().exponent)
        for found, wanted in zip(match.groups(), map(Decimal, parts[1::2]), strict=True)
    )


class Transcripts(ConsumerTest):
    def replay(self, transcript):
        typed = "\n".join(command for command, _ in transcript.commands())
        self.need("shared", *(part for part, sign in NEEDS.items() if re.search(sign, typed)))
        self.take(*ROOT.glob("examples/tutorial/*"))
        if transcript.program:
            (self.folder / re.search(r" (\w+\.c) ", typed)[1]).write_text(transcript.program.text)
        for command, shown in transcript.commands():
            printed = self.output("sh", "-c", command).splitlines()
            if len(printed) != len(shown) or not all(map(agrees, printed, shown)):
                self.fail("\n".join([command, "printed:", *printed, "and not:", *shown]))

    def test_the_readme_has_a_program_of_25_lines(self):
        (transcript,) = PAGES[0].transcripts()
        self.assertLessEqual(len(transcript.program.text.splitlines()), 25)


def add_case(transcript):
    name = re.sub(r"\W", "_", transcript.console.place)
    setattr(Transcripts, f"test_{name}", lambda self: self.replay(transcript))


for page in PAGES:
    for transcript in page.transcripts():
        add_case(transcript)
