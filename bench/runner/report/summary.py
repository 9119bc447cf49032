"""summary.md has the verdict and a small table for each topic. It has no link, so it pastes."""

from collections.abc import Iterator, Sequence

from runner.report import gate, side_by_side, text
from runner.report.document import Block, Bullets, Heading
from runner.report.section import Section


def blocks(sections: Sequence[Section]) -> Iterator[Block]:
    if len(sections) > 1:
        yield Heading(1, "layoutbench")
        yield from side_by_side.in_brief(side_by_side.by_name(sections))
    for section in sections:
        yield Heading(2, f"layoutbench: {section.name}" if len(sections) > 1 else "layoutbench")
        yield Bullets(gate.findings(section.analysis))
        yield Bullets(section.warnings() + section.gate_failures(), alarming=True)
        yield gate.table(section.analysis, section.palette)
        for topic in section.analysis.topics:
            yield Heading(3, text.heading(topic))
            yield from section.in_summary(topic)
        yield f"{text.describe(section.run)} {text.MARKS}"
