"""Reads and writes run.json. A write is all or nothing; a read checks every field."""

import dataclasses
import functools
import json
import math
import os
import secrets
import shutil
import typing
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any, Literal, TypeVar

from runner.model import FORMAT_VERSION, Run

T = TypeVar("T")

FILE_NAME = "run.json"

# Every other number is a count, a size or a time.
SIGNED = {"seed", "value", "waiting_seconds"}
LARGEST_NUMBER = 2**64


class RunFileError(Exception):
    """A stored run can't be used. The message names the file, the place and the cause."""


def write_atomically(path: Path, text: str) -> None:
    """Replace `path` with `text`. On any failure, the old file stays as it was."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def save(run: Run, path: Path) -> None:
    """Write `run` to a file, or to run.json in a folder, with a line for each row."""
    members = []
    for name, value in _present_fields(run).items():
        if isinstance(value, list) and value:
            members.append(f'"{name}": [\n' + ",\n".join(map(_to_json, value)) + "\n]")
        else:
            members.append(f'"{name}": {_to_json(value)}')
    write_atomically(_file_in(path), "{\n" + ",\n".join(members) + "\n}\n")


def load(path: Path) -> Run:
    """Read a run from a file, or from run.json in a folder. Raises RunFileError."""
    file = _file_in(path)
    try:
        data = json.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise RunFileError(f"{file}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        place = f"{file}:{error.lineno}:{error.colno}"
        raise RunFileError(f"{place}: damaged or not JSON: {error.msg}") from error
    except UnicodeDecodeError as error:
        raise RunFileError(f"{file}: byte {error.start} is not UTF-8 text") from error
    except (RecursionError, ValueError) as error:
        raise RunFileError(f"{file}: damaged: nested too deeply or a number too long") from error
    try:
        run = decode(Run, _migrated(data))
        _check_references(run)
    except RunFileError as error:
        raise RunFileError(f"{file}: {error}") from None
    return run


def decode(kind: type[T], value: object) -> T:
    """Builds a dataclass from parsed JSON. Raises RunFileError."""
    record: T = _decode(kind, value, "")
    return record


def name_of(path: Path) -> str:
    """The name of a stored run's folder, or of its file if that has one of its own."""
    file = _file_in(path).absolute().resolve()
    return file.parent.name if file.name == FILE_NAME else file.name


def _file_in(path: Path) -> Path:
    return Path(path, FILE_NAME) if os.path.isdir(path) else Path(path)  # noqa: PTH112 (never raises)


def _present_fields(record: object) -> dict[str, Any]:
    return {name: value for name, value in vars(record).items() if value is not None}


def _to_json(value: object) -> str:
    return json.dumps(value, default=_present_fields, separators=(",", ":"))


def _migrated(data: object) -> object:
    if not isinstance(data, dict) or "format_version" not in data:
        raise RunFileError("not a layoutbench run: it has no format_version")
    if data["format_version"] == 1:  # it did not describe its problems, which were always the same
        data |= json.loads(Path(__file__).with_name("format-1-to-2.json").read_bytes())
    if data["format_version"] != FORMAT_VERSION:
        raise RunFileError(
            f"format_version is {_describe(data['format_version'])}, but this layoutbench reads "
            f"only versions 1 to {FORMAT_VERSION}; use the release that wrote it"
        )
    return data


def _describe(value: object) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value)
    return text if len(text) <= 40 else text[:37] + "..."


def _require(holds: bool, expected: str, value: object, place: str) -> None:
    if not holds:
        raise RunFileError(f"{place}: expected {expected}, found {_describe(value)}")


def _decode(kind: Any, value: Any, place: str) -> Any:
    """Build a `kind` from parsed JSON, following the annotations in model.py."""
    if kind is str:
        _require(isinstance(value, str), "text", value, place)
        return value
    if kind is bool:
        _require(isinstance(value, bool), "true or false", value, place)
        return value
    if kind in (int, float):
        return _decode_number(kind, value, place)
    if dataclasses.is_dataclass(kind):
        return _decode_record(kind, value, place)
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is Literal:
        _require(value in arguments, "one of " + ", ".join(arguments), value, place)
        return value
    if origin is list:
        _require(isinstance(value, list), "a list", value, place)
        return [_decode(arguments[0], item, f"{place}[{i}]") for i, item in enumerate(value)]
    if origin is dict:
        _require(isinstance(value, dict), "an object", value, place)
        return {
            key: _decode(arguments[1], item, f"{place}[{_describe(key)}]")
            for key, item in value.items()
        }
    return None if value is None else _decode(arguments[0], value, place)  # X | None


def _decode_number(kind: Any, value: Any, place: str) -> Any:
    expected = "a whole number" if kind is int else "a number"
    _require(type(value) in (int, kind), expected, value, place)
    if place.rpartition(".")[2] not in SIGNED:
        _require(0 <= value <= LARGEST_NUMBER, f"{expected} from 0 to 2^64", value, place)
    _require(kind is int or math.isfinite(value), expected, value, place)
    return kind(value)


_annotations = functools.cache(typing.get_type_hints)


def _decode_record(kind: Any, value: Any, place: str) -> Any:
    """Unknown members are ignored, so that adding a field needs no new format_version."""
    _require(isinstance(value, dict), "an object", value, place)
    members = {}
    for field in dataclasses.fields(kind):
        inner = f"{place}.{field.name}" if place else field.name
        if field.name in value:
            members[field.name] = _decode(_annotations(kind)[field.name], value[field.name], inner)
        elif field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING:
            raise RunFileError(f"{inner}: missing")
    return kind(**members)


def _check_references(run: Run) -> None:
    workloads = [(workload.puzzle, workload.name) for workload in run.workloads]
    _check_unique(workloads, "workloads", "puzzle and name")
    identities = [(row.puzzle, row.workload, row.harness, row.contender) for row in run.rows]
    _check_unique(identities, "rows", "workload, harness and contender")
    for i, row in enumerate(run.rows):
        known = (row.puzzle, row.workload) in workloads
        _require(known, f"one of the {row.puzzle} workloads", row.workload, f"rows[{i}].workload")
        _check_unique((sample.round for sample in row.samples), f"rows[{i}].samples", "round")


def _check_unique(keys: Iterable[Hashable], place: str, what: str) -> None:
    first_at: dict[Hashable, int] = {}
    for i, key in enumerate(keys):
        if first_at.setdefault(key, i) != i:
            raise RunFileError(f"{place}[{i}]: has the same {what} as {place}[{first_at[key]}]")
