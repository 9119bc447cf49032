"""The store reads and writes run.json. A write is all or nothing, and a read checks every field."""

import json
import os
from pathlib import Path

from runner.errors import Refusal
from runner.model import FORMAT_VERSION, Run
from runner.store import consistency, records
from runner.store.files import write_atomically
from runner.store.records import Damaged

FILE_NAME = "run.json"


def save(run: Run, path: Path) -> None:
    """Writes a run to a file, or to run.json in a folder. Each item of a list gets a line."""
    members = []
    for name, value in records.encode(run).items():
        if value and isinstance(value, list):
            items = ",\n".join(_to_json(item) for item in value)
            members.append(f'"{name}": [\n{items}\n]')
        else:
            members.append(f'"{name}": {_to_json(value)}')
    write_atomically(_file_in(path), "{\n" + ",\n".join(members) + "\n}\n")


def load(path: Path) -> Run:
    """Reads a run from a file, or from run.json in a folder."""
    file = _file_in(path)
    try:
        data = json.loads(file.read_text(encoding="utf-8-sig"))
        run: Run = records.decode(Run, _migrated(data))
        consistency.check(run)
        return run
    except OSError as error:
        message = f"{file}: {error.strerror}"
    except json.JSONDecodeError as error:
        message = f"{file}:{error.lineno}:{error.colno}: damaged or not JSON: {error.msg}"
    except UnicodeDecodeError as error:
        message = f"{file}: byte {error.start} is not UTF-8 text"
    except (RecursionError, ValueError):
        message = f"{file}: damaged: nested too deeply or a number too long"
    except Damaged as error:
        message = f"{file}: {error}"
    raise Refusal(message, placed=True)


def name_of(path: Path) -> str:
    """Names a stored run after its folder, or after its file if that has a name of its own."""
    file = _file_in(path).absolute().resolve()
    return file.parent.name if file.name == FILE_NAME else file.name


def folder_of(path: Path) -> Path:
    return _file_in(path).parent


def _file_in(path: Path) -> Path:
    is_folder = os.path.isdir(path)  # noqa: PTH112 (unlike Path.is_dir, it never raises)
    return Path(path, FILE_NAME) if is_folder else Path(path)


def _to_json(value: object) -> str:
    return json.dumps(value, default=records.encode, separators=(",", ":"))


def _migrated(data: object) -> object:
    if not isinstance(data, dict) or "format_version" not in data:
        raise Damaged("not a layoutbench run: it has no format_version")
    if data["format_version"] == 1:
        # It did not describe its puzzles, which were always the same two.
        data |= json.loads(Path(__file__).with_name("format-1-to-2.json").read_bytes())
    if data["format_version"] != FORMAT_VERSION:
        version = records.describe(data["format_version"])
        known = f"this layoutbench reads only versions 1 to {FORMAT_VERSION}"
        raise Damaged(f"format_version is {version}, but {known}; use the release that wrote it")
    return data
