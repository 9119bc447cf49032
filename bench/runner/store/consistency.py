"""Each field of a stored run may be right in itself, yet not fit the others. This checks that."""

from collections.abc import Hashable, Sequence

from runner.model import Run, Struct
from runner.store.records import Damaged, require

LARGEST_STRUCT = 2**31


def check(run: Run) -> None:
    workloads = [(workload.topic, workload.name) for workload in run.workloads]
    _check_unique(workloads, "workloads", "puzzle and name")
    identities = [(row.topic, row.workload, row.harness, row.contender) for row in run.rows]
    _check_unique(identities, "rows", "workload, harness and contender")

    for i, row in enumerate(run.rows):
        is_known = (row.topic, row.workload) in workloads
        require(is_known, f"one of the {row.topic} workloads", row.workload, f"rows[{i}].workload")
        rounds = [sample.round for sample in row.result.samples]
        _check_unique(rounds, f"rows[{i}].samples", "round")

    if run.struct:
        _check_struct(run.struct)
        for i, workload in enumerate(run.workloads):
            has_size = workload.size > 0 or workload.is_the_only_one
            require(has_size, "a count of records", 0, f"workloads[{i}].size")


def _check_struct(struct: Struct) -> None:
    require(0 < struct.size <= LARGEST_STRUCT, "1 byte to 2 GiB", struct.size, "struct.size")
    for i, field in enumerate(struct.fields):
        place = f"struct.fields[{i}]"
        require(field.offset <= struct.size, "a byte within it", field.offset, f"{place}.offset")
        room = struct.size - field.offset
        require(field.size <= room, f"at most the {room} bytes left", field.size, f"{place}.size")


def _check_unique(keys: Sequence[Hashable], place: str, what: str) -> None:
    first_at: dict[Hashable, int] = {}
    for i, key in enumerate(keys):
        if key in first_at:
            raise Damaged(f"{place}[{i}]: has the same {what} as {place}[{first_at[key]}]")
        first_at[key] = i
