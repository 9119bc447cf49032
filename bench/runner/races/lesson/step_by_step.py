"""This part of the report says what each layout changed from the one before, and what that gave."""

from collections.abc import Iterator

from runner.analyse.rankings import Ranking, main_ranking
from runner.model import Harness, Run
from runner.races.lesson.steps import Step, steps_in
from runner.report import counts, sentences, text
from runner.report.colours import Palette
from runner.report.document import Block, Bullets, Group, Heading, Plot
from runner.report.plots import dots
from runner.report.plots.dots import Dot


def in_report(rankings: list[Ranking], run: Run, palette: Palette) -> Iterator[Block]:
    ranking = _ranking_to_explain(rankings)
    if not ranking:
        return
    steps = steps_in(ranking, run)
    if steps or run.simulations:
        yield Heading(3, "Step by step")
        yield Group([Bullets([sentence(step) for step in steps]), _plot(steps, ranking, palette)])
        yield from counts.blocks(run, ranking, palette)


def in_terminal(rankings: list[Ranking], run: Run, palette: Palette) -> Iterator[Block]:
    ranking = _ranking_to_explain(rankings)
    if ranking and run.simulations:
        yield counts.table(ranking, palette)
        yield Bullets([sentence(step) for step in steps_in(ranking, run)])
        yield counts.method(run, ranking)


def _ranking_to_explain(rankings: list[Ranking]) -> Ranking | None:
    in_process = [ranking for ranking in rankings if ranking.harness == Harness.IN_PROCESS]
    return counts.counted_ranking(rankings) or main_ranking(in_process)


def sentence(step: Step) -> str:
    backend = step.backend
    is_direct = step.before.name == backend.builds_on
    change = f"it {backend.change}" if is_direct and backend.change else backend.summary
    opening = f"From {step.before.name} to {step.after.name}: {change}."
    timed = f"As timed, it is {sentences.comparison(step.after, step.before)}"
    if not step.predicted:
        return f"{opening} {timed}."

    changes = text.listed(counts.changes(step.after.row, step.before.row, step.main_counts))
    predicted = f"It has {changes}, which predicts {text.faster_or_slower(step.predicted)}."
    if step.is_unexplained:
        timed += ", so the counts do not explain this step"
    return f"{opening} {predicted} {timed}."


def _plot(steps: list[Step], ranking: Ranking, palette: Palette) -> Plot | None:
    gains = []
    for step in steps:
        gain = step.before.over(step.after)
        dot = Dot(
            name=step.after.name,
            colour=palette.colour(step.after.row),
            value=gain,
            figures=text.ratio(gain),
            note=f"over {step.before.name}",
            marks=[1 / step.predicted] if step.predicted else [],
        )
        gains.append(dot)
    has_marks = any(dot.marks for dot in gains)
    return dots.ratios(
        f"{ranking.topic.name} steps",
        gains,
        title=f"{ranking.topic.title}: step by step",
        axis="speed-up, log scale",
        key="A tick is what the counts predict." if has_marks else "",
    )
