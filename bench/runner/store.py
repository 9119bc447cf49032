"""Reads and writes run.json. A write is all or nothing; a read checks every field."""

import dataclasses
import functools
import json
import os
import secrets
import shutil
import typing
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any, Literal

from runner.errors import Refusal
from runner.model import FORMAT_VERSION, Run, Struct

FILE_NAME = "run.json"

# Every other number is a count, a size or a time.
SIGNED = {"seed", "value", "waiting_seconds"}
LARGEST_NUMBER = 2**64
LARGEST_STRUCT = 2**31


# The types that JSON gives for each plain annotation, and what a message calls them.
PLAIN: dict[object, tuple[tuple[type, ...], str]] = {
    str: ((str,), "text"),
    bool: ((bool,), "true or false"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
    list: ((list,), "a list"),
    dict: ((dict,), "an object"),
}


class Damaged(Exception):
    """The message names a place within a run, and the cause."""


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
        items = ",\n".join(map(_to_json, value)) if isinstance(value, list) else ""
        members.append(f'"{name}": ' + (f"[\n{items}\n]" if items else _to_json(value)))
    write_atomically(_file_in(path), "{\n" + ",\n".join(members) + "\n}\n")


def load(path: Path) -> Run:
    """Read a run from a file, or from run.json in a folder."""
    file = _file_in(path)
    try:
        run: Run = decode(Run, _migrated(json.loads(file.read_text(encoding="utf-8-sig"))))
        _check_references(run)
        return run
    except OSError as error:
        cause = f" {error.strerror}"
    except json.JSONDecodeError as error:
        cause = f"{error.lineno}:{error.colno}: damaged or not JSON: {error.msg}"
    except UnicodeDecodeError as error:
        cause = f" byte {error.start} is not UTF-8 text"
    except (RecursionError, ValueError):
        cause = " damaged: nested too deeply or a number too long"
    except Damaged as error:
        cause = f" {error}"
    raise Refusal(f"{file}:{cause}", placed=True)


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
        raise Damaged("not a layoutbench run: it has no format_version")
    if data["format_version"] == 1:  # it did not describe its problems, which were always the same
        data |= json.loads(Path(__file__).with_name("format-1-to-2.json").read_bytes())
    if data["format_version"] != FORMAT_VERSION:
        known = f"this layoutbench reads only versions 1 to {FORMAT_VERSION}"
        version = _describe(data["format_version"])
        raise Damaged(f"format_version is {version}, but {known}; use the release that wrote it")
    return data


def _describe(value: object) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value)
    return text if len(text) <= 40 else text[:37] + "..."


def _require(holds: bool, expected: str, value: object, place: str) -> None:
    if not holds:
        raise Damaged(f"{place}: expected {expected}, found {_describe(value)}")


def decode(kind: Any, value: Any, place: str = "") -> Any:
    """Builds a `kind` from parsed JSON, following the annotations in model.py."""
    origin, inner = typing.get_origin(kind) or kind, typing.get_args(kind)
    if origin is Literal:
        _require(value in inner, "one of " + ", ".join(inner), value, place)
        return value
    if type(None) in inner:
        return None if value is None else decode(inner[0], value, place)
    types, expected = PLAIN.get(origin, PLAIN[dict])
    _require(type(value) in types, expected, value, place)
    if kind in (int, float) and place.rpartition(".")[2] not in SIGNED:
        _require(0 <= value <= LARGEST_NUMBER, f"{expected} from 0 to 2^64", value, place)
    _require(kind is not float or abs(value) <= LARGEST_NUMBER, expected, value, place)
    if origin is list:
        return [decode(inner[0], item, f"{place}[{i}]") for i, item in enumerate(value)]
    if origin is dict:
        return {key: decode(inner[1], value[key], f"{place}[{_describe(key)}]") for key in value}
    return kind(value) if kind in PLAIN else _decode_record(kind, value, place)


_annotations = functools.cache(typing.get_type_hints)


def _decode_record(kind: Any, value: Any, place: str) -> Any:
    """Unknown members are ignored, so that adding a field needs no new format_version."""
    members = {}
    for field in dataclasses.fields(kind):
        inner = f"{place}.{field.name}" if place else field.name
        if field.name in value:
            members[field.name] = decode(_annotations(kind)[field.name], value[field.name], inner)
        elif field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING:
            raise Damaged(f"{inner}: missing")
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
    if run.struct:
        _check_struct(run.struct)
        for i, workload in enumerate(run.workloads):
            _require(workload.size > 0, "a count of records", 0, f"workloads[{i}].size")


def _check_struct(struct: Struct) -> None:
    _require(0 < struct.size <= LARGEST_STRUCT, "1 byte to 2 GiB", struct.size, "struct.size")
    for i, field in enumerate(struct.fields):
        place = f"struct.fields[{i}]"
        _require(field.offset <= struct.size, "a byte within it", field.offset, f"{place}.offset")
        room = struct.size - field.offset
        _require(field.size <= room, f"at most the {room} bytes left", field.size, f"{place}.size")


def _check_unique(keys: Iterable[Hashable], place: str, what: str) -> None:
    first_at: dict[Hashable, int] = {}
    for i, key in enumerate(keys):
        if first_at.setdefault(key, i) != i:
            raise Damaged(f"{place}[{i}]: has the same {what} as {place}[{first_at[key]}]")
