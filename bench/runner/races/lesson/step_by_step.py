"""This part of the report says what each layout changed from the one before, and why it gained."""

from collections.abc import Iterator

from runner.analyse.rankings import Ranking, main_ranking
from runner.model import Harness, Run
from runner.races.lesson import steps
from runner.races.lesson.steps import Cause, Explained, Instructions, Step, WorkAndWaiting
from runner.report import counts, sentences, text
from runner.report.colours import Palette
from runner.report.document import Block, Bullets, Group, Heading, Plot
from runner.report.plots import dots
from runner.report.plots.dots import Dot
from runner.report.plots.sheet import LINE, MARGIN, ROOM, Sheet
from runner.report.plots.svg import INK, PAPER

CAUSES = {
    Cause.WORK: "is mostly in its work",
    Cause.WAITING: "is mostly in its waiting",
    Cause.INSTRUCTIONS: "is mostly in the number of instructions",
    Cause.TIME_AN_INSTRUCTION: "is mostly in the time that an instruction takes",
    Cause.BOTH: "is in both",
}
# A bar that is this many times as long as the next is cut short, or it would flatten the rest.
FAR_LONGER = 2.5


class StepByStep:
    """This explains the steps of one topic, on the ranking that says most about them."""

    def __init__(self, rankings: list[Ranking], run: Run, palette: Palette) -> None:
        self.run = run
        self.palette = palette
        self.rankings = rankings
        in_process = [ranking for ranking in rankings if ranking.harness == Harness.IN_PROCESS]
        self.ranking = counts.counted_ranking(rankings) or main_ranking(in_process)
        self.steps = steps.steps_in(self.ranking, run) if self.ranking else []
        self.in_cache = steps.in_cache_for(self.ranking, rankings) if self.ranking else None

    def in_report(self) -> Iterator[Block]:
        if not self.ranking or not (self.steps or self.run.simulations):
            return
        yield Heading(3, "Step by step")
        yield Group(
            [Bullets(self.sentences()), self._bars(self.ranking), self._gains(self.ranking)]
        )
        yield self._method()
        yield from counts.blocks(self.run, self.ranking, self.palette)

    def in_terminal(self) -> Iterator[Block]:
        if not self.ranking:
            return
        if self.run.simulations:
            yield counts.table(self.ranking, self.palette)
        yield Bullets(self.sentences())
        yield self._method()
        if self.run.simulations:
            yield counts.method(self.run, self.ranking)
        elif self.steps and not self.in_cache and not self.run.counts_missing:
            yield "To see why each of these steps wins, add --explain."

    def sentences(self) -> list[str]:
        if not self.ranking:
            return []
        unit = self.ranking.topic.work_unit
        found = []
        for step in self.steps:
            said = _opening(step)
            if explained := steps.explain(step, self.ranking, self.in_cache):
                said += f" {_split(explained, unit)}"
            found.append(said)
        return found

    def _method(self) -> str:
        if not self.steps:
            return ""
        if not self.in_cache:
            return self._on_stepping()
        unit = self.in_cache.topic.unit
        size = text.counted(self.in_cache.workload.size, unit)
        return (
            f"A layout's work is its time a {unit} at {size}, which fit in cache. Its waiting is "
            "all that the full size adds. That is mostly cache misses, page faults and "
            "mispredicted branches, but it includes any code that only the full size reaches."
        )

    def _on_stepping(self) -> str:
        afters = [step.after for step in self.steps]
        names = [timed.name for timed in afters if timed.row.result.stepped_instructions]
        if not names:
            return ""
        return (
            f"The instructions of {text.listed(names)} were counted on the real CPU, by running "
            "them one at a time."
        )

    def _bars(self, ranking: Ranking) -> Plot | None:
        """Draws one bar for each layout, with its work and then its waiting."""
        splits = {}
        for timed in reversed(ranking.ranked):
            if self.in_cache and (split := steps.work_and_waiting(timed, ranking, self.in_cache)):
                splits[timed] = split
        if len(splits) < 2:
            return None
        *_, second, longest = sorted(split.work + split.waiting for split in splits.values())
        shown = longest if longest < FAR_LONGER * second else 1.25 * second

        sheet = Sheet(f"{ranking.topic.name} work and waiting")
        key = (
            f"Time a {ranking.topic.work_unit}. The solid part is work, and the pale part waiting."
        )
        if shown < longest:
            key += " The longest bar is cut short."
        sheet.title(f"{ranking.topic.title}: work and waiting", key=key)
        for timed, split in splits.items():
            figures = f"{text.duration(split.work)} + {text.duration(split.waiting)}"
            sheet.write(figures, MARGIN + ROOM, ha="right", weight="bold")
            sheet.note(timed.name, INK)
            _bar(sheet, split, ROOM / shown, self.palette.colour(timed.row))
        return sheet.finish()

    def _gains(self, ranking: Ranking) -> Plot | None:
        gains = []
        for step in self.steps:
            gain = step.before.over(step.after)
            dot = Dot(
                name=step.after.name,
                colour=self.palette.colour(step.after.row),
                value=gain,
                figures=text.ratio(gain),
                note=f"over {step.before.name}",
            )
            gains.append(dot)
        title = f"{ranking.topic.title}: step by step"
        return dots.ratios(
            f"{ranking.topic.name} steps",
            gains,
            title=title,
            axis="speed-up, log scale",
            key="A tick marks no change.",
        )


def _opening(step: Step) -> str:
    backend = step.backend
    is_direct = step.before.name == backend.builds_on
    change = f"it {backend.change}" if is_direct and backend.change else backend.summary
    timed = sentences.comparison(step.after, step.before)
    return f"From {step.before.name} to {step.after.name}: {change}. It is {timed}."


def _split(explained: Explained, unit: str) -> str:
    match explained.before, explained.after:
        case WorkAndWaiting() as before, WorkAndWaiting() as after:
            first = f"Its work a {unit} goes {_from_to(before.work, after.work)}"
            second = f"its waiting {_from_to(before.waiting, after.waiting)}"
        case Instructions() as before, Instructions() as after:
            numbers = f"from {text.number(before.count)} to {text.number(after.count)}"
            first = f"Its instructions a {unit} go {numbers}"
            second = f"the time of each {_from_to(before.seconds_each, after.seconds_each)}"
    if not explained.cause:
        return f"{first}, and {second}."
    return f"{first}, and {second}, so the change {CAUSES[explained.cause]}."


def _from_to(before: float, after: float) -> str:
    return f"from {text.duration(before)} to {text.duration(after)}"


def _bar(sheet: Sheet, split: WorkAndWaiting, scale: float, colour: str) -> None:
    right = MARGIN + ROOM
    middle = min(right, MARGIN + split.work * scale)
    end = middle + split.waiting * scale
    style = {"lw": 10, "solid_capstyle": "butt"}
    sheet.stroke([MARGIN, middle], color=colour, **style)
    sheet.stroke([middle, min(right, end)], color=colour, alpha=0.35, **style)
    if end > right + 1:
        for x in right - 14, right - 8:
            sheet.stroke([x, x + 3], color=PAPER, **style)
    sheet.top += LINE + 6
