"""The workloads of a run: those in the data file, and those made from a user's input."""

from __future__ import annotations

import dataclasses
import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runner.errors import Refusal
from runner.model import UNIT, Answer, Puzzle, Workload
from runner.plan.tiers import Tier

FILE_NAME = "workloads.json"
SECOND_INPUT = "second-input"
YOURS, FOR_OUTSIDE = "yours", "outside"


@dataclass(frozen=True)
class Job:
    """A workload, with what it takes to run it."""

    workload: Workload
    path: Path
    long: bool = False  # long enough for threads to help, and for Golly to join
    max_memory: int | None = None

    @property
    def name(self) -> str:
        return f"{self.workload.puzzle}/{self.workload.name}"

    @property
    def size_asked(self) -> int | None:
        """None for the puzzle's own two parts."""
        return None if len(self.workload.answers) == 2 else self.workload.size


class Catalogue:
    """The workloads file, and the inputs beside it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        file = self.folder / FILE_NAME
        try:
            data = json.loads(file.read_text(encoding="utf-8"))
            self.by_tier = [(item["tier"], self._job(item, data)) for item in data["workloads"]]
        except json.JSONDecodeError as error:
            place = f"{file}:{error.lineno}:{error.colno}"
            raise Refusal(f"{place}: {error.msg}", placed=True) from error
        except KeyError as error:
            raise Refusal(f"{file}: {error} is missing") from error
        except (TypeError, ValueError, IndexError) as error:
            raise Refusal(f"{file}: {error}") from error

    def _job(self, item: dict[str, Any], data: dict[str, Any]) -> Job:
        source = data["inputs"][item["input"]]
        path = self.folder / item["input"]
        if _sha256(path.read_bytes()) != source["sha256"]:
            raise Refusal(f"{path}: has changed since its answers were recorded in {FILE_NAME}")
        answers = answers_in(item)
        puzzle, size = source["puzzle"], answers[-1].at
        workload = Workload(
            puzzle=puzzle,
            name=item["name"],
            summary=_summary(source["summary"], puzzle, size),
            shape=source["shape"],
            size=size,
            work=item["work"],
            input_sha256=source["sha256"],
            answers=answers,
            headline=len(answers) == 2,
        )
        return Job(workload, path, item.get("long", False), item.get("max_memory"))

    def jobs(self, tier: Tier, yours: list[Job], is_named: Callable[[Job], bool]) -> list[Job]:
        """A user's job becomes the headline; the one it displaces stays in its sweep, if any."""
        jobs, displaced = list(yours), {job.workload.puzzle for job in yours}
        for tier_name, job in self.by_tier:
            named = tier_name != SECOND_INPUT and is_named(job)
            if tier_name not in tier.includes and not named:
                continue
            if job.workload.headline and job.workload.puzzle in displaced:
                if tier.includes == (tier_name,) and not named:
                    continue
                last = job.workload.answers[-1:]
                point = dataclasses.replace(job.workload, headline=False, answers=last)
                job = dataclasses.replace(job, workload=point)
            jobs.append(job)
        return jobs

    def headlines(self, yours: list[Job]) -> dict[Puzzle, Job]:
        shipped = [job for tier, job in self.by_tier if tier == "quick"]
        return {job.workload.puzzle: job for job in shipped + yours if job.workload.headline}

    def second_input(self, first: Workload) -> Job:
        """A real-size input on which an outside program can't give the same answers again."""
        return next(
            job
            for _, job in sorted(self.by_tier, key=lambda pair: pair[0] != SECOND_INPUT)
            if job.workload.puzzle == first.puzzle
            and job.workload.headline
            and job.workload.answers != first.answers
        )


def answers_in(result: dict[str, list[dict[str, int]]]) -> list[Answer]:
    return [Answer(answer["at"], answer["value"]) for answer in result["answers"]]


def job_for(puzzle: Puzzle, path: Path, answers: list[Answer], work: int = 0) -> Job:
    size = answers[-1].at
    workload = Workload(
        puzzle=puzzle,
        name=YOURS,
        summary=_summary("your input", puzzle, size),
        shape=YOURS,
        size=size,
        work=work,
        input_sha256=_sha256(path.read_bytes()),
        answers=answers,
        headline=len(answers) == 2,
    )
    return Job(workload, path)


def for_outside(job: Job, name: str, summary: str, part: int | None) -> Job:
    """The puzzle on the same input, apart from the other workloads, and perhaps only its part 1."""
    answers = job.workload.answers[:1] if part == 1 else job.workload.answers
    workload = dataclasses.replace(
        job.workload,
        name=name,
        summary=_summary(summary, job.workload.puzzle, answers[-1].at),
        shape=FOR_OUTSIDE,
        size=answers[-1].at,
        work=job.workload.work if part != 1 else 0,
        answers=answers,
        headline=False,
    )
    return Job(workload, job.path)


def _summary(what: str, puzzle: Puzzle, size: int) -> str:
    return f"{what}, {size:,} {UNIT[puzzle]}s"


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
