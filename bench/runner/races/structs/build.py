"""Makes a program of a layout: the user's code as rewritten, the arrays, and driver.c."""

import os
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from runner import progress
from runner.races.structs import layouts
from runner.races.structs.layouts import Field, Layout
from runner.races.structs.rewrite import Rewriter, type_of
from runner.races.structs.source import Source, is_array, is_kind, is_pointer

# Elements to spare in each array, so that no two start at the same place in a cache.
STAGGER = 272
DRIVER = Path(__file__).with_name("driver.c")
# The linker drops what the two functions never reach, so that may call whatever it likes.
DROP = "-Wl,-dead_strip" if sys.platform == "darwin" else "-Wl,--gc-sections"
# The same loop can take a fifth longer if it happens to cross a cache line, so each starts on one.
OUR_FLAGS = "-ffunction-sections", "-fdata-sections", DROP, "-falign-loops=64"

# With an array for each field, a pointer moves by one byte for each record, since a loop that
# divides by the size of the struct is not vectorised. Each compiler needs its own subtraction.
COUNTING = "typedef char lb_unit; extern char *const lb_origin;\n#define LB_FIRST lb_origin"
POINTING = "typedef struct lb_group_0 lb_unit;\n#define LB_FIRST lb_array_0"
POINTERS = """
typedef __SIZE_TYPE__ lb_size;
#if __clang__ && __clang_major__ < 15
#define LB_FRESH(p) ({ lb_unit *lb_fresh = (lb_unit *)(p); \\
    __asm__("" : "+r"(lb_fresh)); (lb_record *)lb_fresh; })
#else
#define LB_FRESH(p) (p)
#endif
#if __clang__
#define LB_INDEX(p) ((lb_unit *)(p) - LB_FIRST)
#else
#define LB_INDEX(p) (((lb_size)(p) - (lb_size)LB_FIRST) / sizeof(lb_unit))
#endif
#define LB_MOVE(p, n) ((lb_record *)((lb_unit *)(p) + (n)))
#define LB_ADVANCE(p, n) ({ __auto_type lb_moved = &p; *lb_moved = LB_MOVE(*lb_moved, n); })
#define LB_INLINE static __inline__ __attribute__((always_inline))
"""
COPIERS = """
LB_INLINE {kind} lb_get{end}(const void *p) {{ {kind} value; {gets} return value; }}
LB_INLINE {kind} lb_put{end}(const void *p, {kind} value) {{ {puts} return value; }}
"""
FOR_DRIVER = """
_Static_assert(sizeof(lb_record) == {size}, "a flag changes the struct's size; use a #pragma");
const struct {{ void *start; lb_size size; }} lb_arrays[] = {{ {arrays} {{0}} }};
const struct {{ __UINT64_TYPE__ mask; int is_pointer; }} lb_words[] = {{ {words} }};
const lb_size lb_word_count = sizeof lb_words / sizeof *lb_words;
void lb_fill(lb_size count) {{ fill((lb_record *)LB_FIRST, count); }}
__attribute__((noinline)) __UINT64_TYPE__ lb_step(lb_size count) {{
    __UINT64_TYPE__ bits = 0;
    __auto_type result = (step((lb_record *)LB_FIRST, count) {or_zero});
    __builtin_memcpy(&bits, &result, sizeof result < 8 ? sizeof result : 8);
    __asm__ volatile("" ::: "memory");
    return bits;
}}
void lb_load(lb_size index, void *into) {{
    lb_record record = lb_get(LB_MOVE(LB_FIRST, index));
    __builtin_memcpy(into, &record, sizeof record);
}}
lb_size lb_index(__UINTPTR_TYPE__ pointer) {{ return LB_INDEX(pointer); }}
"""


@dataclass
class Builder:
    source: Source
    scratch: Path
    most: int  # records. The arrays are static, so that the compiler knows them to be apart.

    def survey(self) -> tuple[Rewriter, list[Layout]]:
        """Reads the code with every field apart, and chooses the layouts by what it does."""
        record = layouts.record_of(self.source)
        *_, apart = layouts.layouts_of(record, [], [])
        found = Rewriter(self.source, apart)
        for paths in found.uses.values():  # we can't tell what is done through such an address
            paths |= found.escaped
        used = set().union(*found.uses.values())
        return found, list(layouts.layouts_of(record, used, found.escaped))

    def build(self, layout: Layout, *flags: str) -> Path:
        source, program = self.source, self.scratch / (layout.name + "-exact" * bool(flags))
        progress.show(f"Building {layout.name}")
        rewriter = Rewriter(source, layout) if layout.name != "aos" else None
        copiers = [_copiers(layout, path) for path in {(), *(rewriter.copied if rewriter else ())}]
        glue = "\n".join(["", *_arrays(source, layout, self.most), *sorted(copiers)])
        at = source.text.index(";", source.record.get_declaration().extent.end.offset) + 1
        code = rewriter.rewritten((at, at, glue)) if rewriter else source.text + glue
        program.with_suffix(".c").write_text(code + _for_driver(source, layout), "latin-1")

        if not (driver := self.scratch / "driver.o").exists():
            source.compiler.run("CFLAGS is wrong", "-O2", "-std=gnu11", "-c", DRIVER, "-o", driver)
        files = program.with_suffix(".c"), driver
        libraries = shlex.split(" ".join(os.getenv(name, "") for name in ("LDFLAGS", "LDLIBS")))
        trouble = f"{source.file} does not link; #include the sources that it needs, or set LDLIBS"
        trouble = f"{source.file} can't be laid out as {layout.name}" if rewriter else trouble
        source.compiler.run(trouble, *flags, *OUR_FLAGS, *files, "-o", program, *libraries, "-lm")
        return program


def _arrays(source: Source, layout: Layout, most: int) -> Iterator[str]:
    yield f"typedef {source.record_name} lb_record;"
    for number, group in enumerate(layout.groups.values()):
        yield layouts.struct(f"lb_group_{number}", [field.declaration(source) for field in group])
        array = f"lb_array_{number}[{most + STAGGER}]"
        yield f"static struct lb_group_{number} {array} __attribute__((aligned(64)));"
        is_pointed_to = number == 0 and layout.name != "soa"
        address = "(lb_unit *)(p)" if is_pointed_to else f"lb_array_{number} + LB_INDEX(p)"
        yield f"#define LB_GROUP_{number}(p) (*({address}))"
    yield (COUNTING if layout.name == "soa" else POINTING) + POINTERS


def _copiers(layout: Layout, path: layouts.Path) -> str:
    """The functions that get and put a struct whose fields lie apart."""
    gets = puts = ""
    for number, field in ((n, f) for n, f in layout.members() if f.path[: len(path)] == path):
        there = f"LB_GROUP_{number}(p).{field.name}"
        here = ".".join(["value", *field.path[len(path) :]])
        by_bytes = is_array(field.type) or field.type.is_const_qualified() or not field.node
        copy = "__builtin_memcpy((void *)&{0}, &{1}, sizeof {0});" if by_bytes else "{0} = {1};"
        gets += copy.format(here, there)
        puts += copy.format(there, here)
    return COPIERS.format(kind=type_of(path), end="__".join(["", *path]), gets=gets, puts=puts)


def _scalars(field: Field) -> Iterator[Field]:
    kind = field.type.get_canonical()
    if is_array(kind):
        width = 8 * kind.element_type.get_size()
        for offset in range(field.offset, field.offset + field.width, width):
            yield from _scalars(Field(field.path, kind.element_type, offset, width))
    elif is_kind(kind, "RECORD"):
        yield from (scalar for each in field.inner for scalar in _scalars(each))
    else:
        yield field


def _for_driver(source: Source, layout: Layout) -> str:
    """Among other things, it says which bits of a record the check compares."""
    size, mask, pointers = source.record.get_size(), 0, dict[int, int]()
    for field in _scalars(layouts.record_of(source)):
        if is_pointer(field.type):
            kind = 2 if source.points_to_record(field.type) else 1
            pointers |= dict.fromkeys({field.offset // 64, (field.offset + 63) // 64}, kind)
        elif is_kind(field.type, "LONGDOUBLE"):  # x86 pads it from 80 bits
            mask |= (1 << min(field.width, 80)) - 1 << field.offset
        else:
            mask |= (1 << field.width) - 1 << field.offset
    words = range((size + 7) // 8)
    each = (f"{{{(mask >> 64 * i) % 2**64}u, {pointers.get(i, 0)}}}" for i in words)
    arrays = "".join(f"{{lb_array_{i}, sizeof *lb_array_{i}}}," for i in range(len(layout.groups)))
    or_zero = ", 0" * is_kind(source.step.result_type, "VOID")
    return FOR_DRIVER.format(size=size, arrays=arrays, words=",".join(each), or_zero=or_zero)
