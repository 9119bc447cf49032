"""A file with a `fill` and a `step` under --struct: what works, and what is refused."""

import csv
import dataclasses
import importlib.util
import shutil
import subprocess

import pytest

from runner.options import tiers
from runner.races.structs import step as step_race

HEAD = """#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef struct { float x, y, z; } vec;
typedef struct body {
    char kind;
    double mass;
    vec at, speed;
    short tags[3];
    struct body *next;
    unsigned lit : 1, level : 5;
    union { int whole; float real; };
    const char *name;
} body;
void fill(body *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        items[i].kind = (char)(i % 3), items[i].mass = (double)(i * 37 % 101);
        items[i].at = (vec){(float)i, 1, 2}, items[i].speed.x = (float)(i % 7);
        items[i].tags[i % 3] = 5, items[i].level = i % 32, items[i].whole = (int)i;
        items[i].next = i % 50 == 49 || i + 1 == count ? NULL : &items[i + 1];
        items[i].name = "probe";
    }
}
"""
FIRST_LINE = HEAD.count("\n") + 1
STEP = "double step(body *items, size_t count) { double sum = 0; %s return sum; }"
EACH = STEP % "for (size_t i = 0; i < count; i++) { %s }"
LAYOUTS = {"aos", "control", "reordered", "hot-cold", "soa"}


@pytest.fixture(autouse=True)
def needs(require, tmp_path, monkeypatch):
    require(importlib.util.find_spec("clang"), "libclang's Python module")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CFLAGS", raising=False)


@pytest.fixture
def race(drive, tmp_path):
    def run(code, *options, head=HEAD, counts=(1000,), **keywords):
        (tmp_path / "mine.c").write_text(f"{head}{code}\n")
        sizes = [word for count in counts for word in ("--count", count)]
        return drive("--quick", "--struct", "mine.c", *sizes, *options, **keywords)

    return run


@pytest.fixture
def most_repeats(drive, monkeypatch):
    """Gives every sample as many steps as it may have, however long they take on this machine."""
    monkeypatch.setattr(tiers, "QUICK", dataclasses.replace(tiers.QUICK, sample_seconds=600))
    monkeypatch.setattr(step_race, "FILLING_SECONDS", 600)
    return step_race.MOST_REPEATS


def layouts(result):
    assert result.code == 0, result.err
    assert {row.result.status for row in result.run.rows} == {"ok"}
    return {row.contender for row in result.run.rows}


def used(result, how):
    return {field.name for field in result.run.struct.fields if getattr(field, how)}


IDIOMS = {
    "moving pointers": STEP
    % """for (body *b = items, *end = items + count; b != end;) sum += b->mass * (end - b), b++;
    for (const body *b = &items[count]; b > items;) sum += (--b)->at.x;
    body *b = items; sum += b++->mass; sum += (*b).mass + 1[b].mass + (2 + b)[-1].mass;
    b += 5, b -= 2; sum += (b - 1)->mass + (b - items);""",
    "pointers declared in every way": "static void skip(body **at) { ++*at; }"
    + STEP
    % """register body *a = items; body *b = {items}, *const c = items, *d = items;
    __auto_type e = items; __typeof__(a) f; static body *g; f = g = items;
    for (size_t i = 0; i < count / 2; i++, skip(&d)) { body *items = a++ + 1;
        sum += items++->mass + b++->mass + (c + i)->mass + d++->mass + e++->mass;
        sum += f++->mass + g++->mass; }""",
    "stored pointers": EACH
    % "for (body *b = items[i].next; b && b->kind; b = b->next) sum += b->mass, b->next = b->next;",
    "pointers in a global and a heap array": "static body *heaviest; "
    + STEP
    % """body **all = malloc(count * sizeof *all); heaviest = items;
    for (size_t i = 0; i < count; i++) all[i] = items + count - 1 - i;
    for (size_t i = 0; i < count; i++) if (all[i]->mass > heaviest->mass) heaviest = all[i];
    free(all); sum = heaviest->mass++;""",
    "a pointer in another struct": "struct world { body *all; size_t count; };"
    "static double weigh(const struct world *w) { double sum = 0;"
    "for (size_t i = 0; i < w->count; i++) sum += w->all[i].mass; return sum; }"
    + STEP
    % "struct world w = {items, count}; sum = weigh(&w);",
    "a helper for records and locals": "static double push(body *b) { return b->mass += 1; }"
    + EACH % "body copy = items[i]; sum += push(&copy) + push(items + i) + copy.mass;",
    "a helper that returns a record": "static body *heavier(body *a, body *b) {"
    "return a->mass > b->mass ? a : b; }" + EACH % "sum += heavier(items, items + i)->at.x;",
    "a recursive helper": "static double chain(const body *b) {"
    "return b ? b->mass + chain(b->next) : 0; }" + EACH % "sum += chain(&items[i]);",
    "a function pointer": "static void age(body *b) { b->mass++; }"
    "static void (*const acts[])(body *) = {age, age};" + EACH % "acts[i & 1](items + i);",
    "a helper for nested structs": "static void add(vec *to, const vec *v) {"
    "to->x += v->x, to->y += v->y; }" + EACH % "add(&items[i].at, &items[i].speed);",
    "one nested struct given twice": "static void add(vec *to, const vec *v) {"
    "to->x += v->y, to->y += v->x; }" + EACH % "add(&items[i].at, &items[i].at);",
    "a pointer to a nested struct": EACH % "vec *at = &items[i].at; at->x += at->y;",
    "a pointer to either nested struct": EACH
    % "vec own = {0}, *v = &items[i].at; if (i & 1) v = &items[i].speed; if (i & 2) v = &own;"
    "sum += ++v->x;",
    "nested structs in a list": EACH
    % "vec *both[] = {&items[i].at, &items[i].speed}; sum += both[i & 1]->x++;",
    "nested structs compared and copied": "static void copy(vec *to, const vec *from) {"
    "if (to != from) *to = *from; }" + EACH % "copy(&items[i].at, &items[i].speed);",
    "a nested struct as bytes": EACH % "memcpy(&items[i].at, &items[i].speed, sizeof(vec));",
    "a nested struct returned": "static vec *where(body *b) { return b ? &b->at : NULL; }"
    + EACH % "where(items + i)->y += (*where(items)).x; sum += where(items + i)[0].y;",
    "a pointer to a field": EACH % "double *mass = &items[i].mass; *mass += 1; sum += mass[0];",
    "macros, const and restrict": "#define MASS(b) (b)->mass\n#define EACH(b) "
    "for (const body *restrict b = items; b < items + count; ++b)\n"
    + STEP
    % "EACH(b) sum += MASS(b) + sizeof *b / sizeof items[0];",
    "array fields": EACH
    % """for (short *t = items[i].tags; t < items[i].tags + 3; t++) sum += ++*t;
    memcpy(items[0].tags, items[i].tags, sizeof items->tags);""",
    "bit-fields and unions": EACH
    % "items[i].lit ^= 1; items[i].level++; items[i].real += 1; sum += items[i].whole;",
    "whole records": "static body aged(body b) { b.mass++; return b; }"
    + EACH % "body t = items[i]; items[i] = items[0] = aged(t); sum += aged(items[i]).at.x;",
    "pointers that are set, then move": "static double sum_of(const body *b, size_t n) {"
    "double sum = 0; while (n--) sum += b++->mass; return sum; }"
    + STEP
    % "body *b, one = *items; for (b = items; b + 3 < items + count; b += 3) sum += sum_of(b, 3);"
    "sum += sum_of(&one, 1);",
    "an array parameter": "double step(body items[], int count) { double sum = 0;"
    "while (count--) sum += items[count].mass; return sum; }",
    "a main, and code that is not reached": "void draw(body *);"
    "int main(void) { body all[4]; memset(all, 0, sizeof all); draw(all); }"
    + EACH
    % "sum += sqrt(items[i].mass);",
    "random numbers and printing": EACH
    % 'items[rand() % count].mass++; if (!i) printf("%s\\n", items[i].name);',
}


@pytest.mark.parametrize("idiom", IDIOMS)
def test_ordinary_c_runs_in_every_layout(race, idiom):
    assert layouts(race(IDIOMS[idiom])) >= LAYOUTS - {"hot-cold"}


MOVING = {
    "a local": "for (body *b = items; b < items + count; b++) b->at.x += b->speed.x;",
    "a parameter": "for (; count--; (items)++) items->at.x += items->speed.x;",
    "one of several": "body *end = items + count, *b; b = items;"
    "while (b != end) { b->at.x += b->speed.x; b = b + 1; }",
}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("pointer", MOVING)
def test_a_loop_that_moves_a_pointer_is_vectorised(race, require, monkeypatch, compiler, pointer):
    require(shutil.which(compiler), compiler)
    monkeypatch.setenv("CC", compiler)
    assert race(STEP % MOVING[pointer]).run.struct.loops[0].is_vectorised["soa"]


@pytest.mark.parametrize(
    "idiom",
    [
        "moving pointers",
        "pointers declared in every way",
        "pointers that are set, then move",
        "macros, const and restrict",
        "whole records",
    ],
)
def test_clang_builds_them_too(race, idiom, require, monkeypatch):
    require(shutil.which("clang"), "clang")
    monkeypatch.setenv("CC", "clang")
    result = race(IDIOMS[idiom])
    assert "soa" in layouts(result) and result.run.machine.compiler.startswith("Clang")


BYTES_AND_MIXTURES = [
    "void *any = items + i; sum += ((body *)any)->mass;",
    "sum += ((uintptr_t)&items[i] - (uintptr_t)items) / sizeof(body) + items[i].mass;",
    "sum += ((body *)((char *)items + i * sizeof(body)))->mass;",
    "memcpy(&items[0], &items[i], sizeof *items); sum += items->mass;",
    "sum += items[i].mass; memset(items + i, 0, sizeof *items);",
    "items[i].next = 0; items[i].name = 0; sum += items[i].mass; fwrite(items + i, 24, 1, stdout);",
    "body local = items[0], *b = i & 1 ? items : &local; sum += b->mass++ + b->tags[i % 3];",
    "body local = items[0], *b = i & 1 ? items : &local; b->level += 3; sum += b->level++;",
    "body local = items[0], *b = i & 1 ? items : &local; b->at = b->speed; *b = items[i];",
    "body two[2] = {0}, *b = i & 1 ? items : two; b++; sum += b->mass + (b - (b - 1));",
]


@pytest.mark.parametrize("statement", BYTES_AND_MIXTURES)
def test_pointers_may_change_their_type_and_meet_both_kinds_of_record(race, statement):
    assert "soa" in layouts(race(EACH % statement))


REFUSALS = {
    "sum += items[i].mass + ((const unsigned char *)items)[i % 16];": "keep the pointer's type",
    "sum += items[i].mass + strlen((char *)(items + i));": "keep the pointer's type",
    "sum += ((body *)((uintptr_t)&items[i].mass - offsetof(body, mass)))->kind;": "was found from",
}


@pytest.mark.parametrize("statement", REFUSALS)
def test_what_depends_on_the_layout_is_refused_at_its_line(race, statement):
    result = race(EACH % f"\n{statement}\n")
    assert (result.code, result.run) == (2, None)
    assert f"mine.c:{FIRST_LINE + 1}: " in result.err and REFUSALS[statement] in result.err


def test_a_fault_in_a_header_is_placed_there(race, tmp_path):
    (tmp_path / "my header.h").write_text("\nstatic int low(body *b) { return *(char *)b; }\n")
    result = race('#include "my header.h"\n' + EACH % "sum += low(items + i) + items[i].mass;")
    assert result.code == 2 and "my header.h:2: " in result.err


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        ("", "float both[2]; memcpy(both, &items[i].at.x, sizeof both); sum += both[1];"),
        ("", "sum += (&items[i].at.x)[1];"),
        ("float mesh[1000][2];", "memcpy(mesh[i], &items[i].at.x, sizeof *mesh);"),
        ("", 'printf("%g\\n", (&items[i].at.x)[1]);'),
    ],
    ids=["returned", "walked", "in a global", "printed"],
)
def test_a_layout_that_parts_what_the_code_reads_together_is_left_out(race, before, statement):
    result = race(before + EACH % f"\n{statement}\n")
    by_name = {row.contender: row.result for row in result.run.rows}
    assert result.code == 0 and by_name["reordered"].status == "ok"
    assert (by_name["soa"].status, by_name["soa"].samples) == ("skipped", [])
    assert f"mine.c:{FIRST_LINE + 1}: the code takes the address of at.x" in by_name["soa"].detail


def test_what_a_step_writes_to_a_block_on_the_heap_is_checked(race):
    head = """#include <stdlib.h>
    #include <string.h>
    struct point { float x, y; };
    static float *mesh;
    void fill(struct point *p, size_t n) { if (!mesh) mesh = malloc(8 * n);
        while (n--) p[n].y = 1; }
    """
    step = "void step(struct point *p, size_t n) { while (n--) memcpy(mesh + 2 * n, &p[n].x, 8); }"
    result = race(step, head=head)
    assert result.code == 1 and "its global variables differ" in result.err


def test_every_step_is_timed_straight_after_a_fill_of_zeroed_records(race, most_repeats):
    head = """#include <stdlib.h>
    struct order { long is_settled, peer; };
    void fill(struct order *o, size_t n) { while (n--) if (o[n].peer++) abort(); }
    """
    step = "void step(struct order *o, size_t n) { while (n--) if (o[n].is_settled++) abort(); }"
    result = race(step, head=head)
    assert "soa" in layouts(result)
    for row in result.run.rows:
        assert [sample.iterations for sample in row.result.samples] == [most_repeats] * 2


def test_warnings_of_an_unused_result_or_an_ignored_pragma_are_passed_on(race):
    loop = "\n#pragma omp parallel for\nfor (size_t i = 0; i < count; i++) sum += items[i].mass;"
    result = race(STEP % f"{loop}\ndouble unused; unused = sum;")
    assert result.code == 0 and f"mine.c:{FIRST_LINE + 1}" in result.err and "unused" in result.err


def test_a_field_of_a_mebibyte_is_no_trouble(race):
    head = """#include <stddef.h>
    struct page { int number; char bytes[1 << 20]; };
    void fill(struct page *p, size_t n) { while (n--) p[n].number = p[n].bytes[n] = 1; }
    """
    step = "int step(struct page *p, size_t n) { int sum = 0; while (n--) sum += p[n].number;"
    assert "soa" in layouts(race(step + "return sum; }", head=head, counts=[30]))


FIELDS = """#include <complex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <tgmath.h>
typedef struct item item;
struct item {
    enum { WHOLE, REAL } kind;
    union { int whole; float real; } as;
    struct { float x, y; } at;
    union { struct { float red, green; }; float colour[2]; };
    struct { bool is_new; const short serial; };
    _Alignas(32) float lanes[4];
    atomic_int visits;
    double complex wave;
    long double sum;
    int (*act)(int), grid[2][3];
    item *kin[2], **others;
    int block;
    double \u0394t;
};
void fill(item *p, size_t n) { while (n--) p[n].as.whole = (int)n, p[n].green = p[n].\u0394t = 4; }
long step(item *items, size_t count) {
    long sum = 0;
    for (item *p = items; p < items + count; p++) {
        p->at.x += sqrt(p->green) * p->colour[1] * p->\u0394t;
        p->wave += I, p->sum += p->serial, p->grid[1][2]++, p->kin[1] = p, p->is_new = true;
        sum += atomic_fetch_add(&p->visits, 2) + atomic_load(&p->visits);
        sum += p->kind == WHOLE ? p->as.whole : (long)((uintptr_t)p->lanes % 32);
        if ((uintptr_t)p->lanes % 32) return -1;
    }
    return sum;
}
"""
PACKED = """#include <stddef.h>
#pragma pack(1)
typedef struct { char tag; double value; short low : 4, high : 9; } cell;
void fill(cell *c, size_t n) { while (n--) c[n].value = (double)n, c[n].high = 7; }
double step(cell *c, size_t n) { double sum = 0; while (n--) sum += c[n].value * c[n].high--;
    return sum; }
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("code", [FIELDS, PACKED], ids=["declarations", "packed"])
def test_every_ordinary_field_works(race, require, monkeypatch, tmp_path, compiler, code):
    require(shutil.which(compiler), compiler)
    monkeypatch.setenv("CC", compiler)
    result = race(code, head="")
    assert "soa" in layouts(result)
    for name, declarations in result.run.struct.declarations.items():
        kept = code if name != "reordered" else code[: code.index("struct item {")]
        (tmp_path / "pasted.c").write_text(kept + declarations)
        subprocess.run([compiler, "-std=c11", "-fsyntax-only", "pasted.c"], check=True)


@pytest.mark.parametrize(
    ("code", "options", "said"),
    [
        (EACH % "sum += items[i].weight;", [], f"mine.c:{FIRST_LINE}:"),
        ("", [], "does not define `step`"),
        ("void step(int *items, size_t count) {}", [], "expected void fill(T *items"),
        ("void absent(void);" + EACH % "absent();", [], "does not link"),
        (EACH % "abort();", [], "`step` was ended by signal 6"),
        (EACH % "sum += 1;", [], "`step` uses no field of a record"),
        (STEP % "memmove(items, items + 1, sizeof *items);", [], "whole records is not counted"),
        (EACH % "for (volatile int ever = 1; ever;);", ["--timeout", 2], "`step` did not finish"),
        ("#include <unistd.h>\n" + EACH % "items[i].mass += getpid();", [], "from run to run"),
        (EACH % "sum += items[i].mass;", ["--count", 10**10], "are too many"),
    ],
)
def test_a_file_that_cannot_be_raced_is_told_why(race, code, options, said):
    result = race(code, *options)
    assert result.code != 0 and result.run is None and said in result.err


PAIRS = """#include <stddef.h>
struct pair { float x, y; };
static struct pair *all;
void fill(struct pair *p, size_t n) { all = p; while (n--) p[n].x = p[n].y = 1; }
"""


@pytest.mark.parametrize("count", [1, 10_000])
@pytest.mark.parametrize(
    ("body", "is_refused"),
    [
        ("while (n--) { float unused = p[n].x * 2; }", True),
        ("p[n - 1].x++;", False),
        ("for (size_t i = 0; i < n; i++) p[i].x += 1, p[i].y += 2;", False),
        ("while (n--) all[n].x++;", False),
    ],
    ids=["deleted", "one record", "very fast", "through a global"],
)
def test_a_short_step_is_refused_only_if_its_loop_was_deleted(race, count, body, is_refused):
    result = race(f"void step(struct pair *p, size_t n) {{ {body} }}", head=PAIRS, counts=[count])
    assert ("the compiler deletes a loop" in result.err) == is_refused
    assert result.code == (2 if is_refused else 0)


@pytest.mark.parametrize(
    "body",
    [
        "float sum = 0; while (n--) sum += p[n].x; p[0].y++;",
        "float last = 0; for (size_t i = 0; i < n; i++) last = p[i].x; p[0].y = last;",
    ],
)
def test_a_step_whose_loop_was_deleted_is_refused_though_other_work_is_left(race, body):
    result = race(f"void step(struct pair *p, size_t n) {{ {body} }}", head=PAIRS, counts=[100_000])
    assert result.code == 2 and "the compiler deletes a loop" in result.err


@pytest.mark.parametrize("flags", ["-O2", "-O2 -D_FILE_OFFSET_BITS=64"])
@pytest.mark.parametrize("opens", ['fopen("log", "w")', 'open("log", O_WRONLY | O_TRUNC)'])
def test_a_step_that_would_write_a_file_is_stopped_first(race, tmp_path, monkeypatch, opens, flags):
    monkeypatch.setenv("CFLAGS", flags)
    (tmp_path / "log").write_text("mine")
    result = race("#include <fcntl.h>\n" + STEP % f"{opens}; sum = items[0].mass;")
    assert result.code == 1 and "before it could write log" in result.err
    assert (tmp_path / "log").read_text() == "mine"


def test_a_step_may_read_a_file_and_write_to_a_device(race, tmp_path):
    (tmp_path / "input").write_text("7")
    reads = 'FILE *in = fopen("input", "r"); sum = fgetc(in) + items[0].mass; fclose(in);'
    assert race(STEP % f'{reads} fclose(fopen("/dev/null", "w"));').code == 0


def test_a_missing_or_crashing_fill_is_named(race):
    head, step = HEAD[: HEAD.index("void fill")], EACH % "sum += items[i].mass;"
    assert "does not define `fill`" in race(step, head=head).err
    crashing = head + "void fill(body *items, size_t count) { abort(); }"
    assert "`fill` was ended by signal" in race(step, head=crashing).err


def test_layouts_that_would_change_nothing_are_left_out(race):
    head = """#include <stddef.h>
    struct pair { int a, b; };
    void fill(struct pair *p, size_t n) { while (n--) p[n].a = p[n].b = (int)n; }
    """
    step = "void step(struct pair *p, size_t n) { while (n--) p[n].a ^= 5; }"
    assert layouts(race(step, head=head)) == {"aos", "control", "soa"}


def test_the_counts_of_step_alone_decide_what_is_hot(race):
    rare = "if (i == 7) items[i].kind = items[i].tags[1];"
    result = race(EACH % f"items[i].at.x += items[i].speed.x; {rare}")
    assert layouts(result) == LAYOUTS
    assert used(result, "is_read") == {"at.x", "speed.x", "tags"}
    assert used(result, "is_written") == {"at.x", "kind"}
    hot = "struct body_hot {\n    float at_x;\n    float speed_x;\n};"
    assert hot in result.run.struct.declarations["hot-cold"]
    shares = {field.name: field.share for field in result.run.struct.fields}
    assert (shares["at.x"], shares["kind"], shares["mass"]) == (1000 / 2002, 1 / 2002, 0)
    size = {row.contender: row.result.peak_bytes // 1000 for row in result.run.rows}
    assert (size["aos"], size["reordered"]) == (72, 64)


def test_by_use_groups_the_fields_that_one_loop_uses(race):
    first = "for (size_t i = 0; i < count; i++) items[i].at.x += items[i].speed.x;"
    second = "for (size_t i = 0; i < count; i++) items[i].mass += items[i].kind;"
    code = race(STEP % f"{first}\n{second}").run.struct.declarations["by-use"]
    assert "{\n    float at_x;\n    float speed_x;\n};" in code
    assert "{\n    double mass;\n    char kind;\n};" in code


def test_soa_splits_a_small_array_unless_the_code_needs_its_address(race):
    split = race(EACH % "sum += items[i].tags[i % 3]++;").run.struct
    assert "*tags[3];" in split.declarations["soa"] and split.notes == []
    whole = race(EACH % "short *tags = items[i].tags; sum += tags[i % 3]++;").run.struct
    assert "{ short tags[3]; };" in whole.declarations["soa"]
    assert whole.notes == [f"tags is not taken apart, as mine.c:{FIRST_LINE} needs its address."]


def test_a_function_that_fill_chooses_counts_as_part_of_step(race):
    head = """#include <stddef.h>
    struct actor { void (*act)(struct actor *); int moves, id; };
    static void walk(struct actor *self) { self->moves++; }
    void fill(struct actor *a, size_t n) { while (n--) a[n].act = walk, a[n].id = 1; }
    """
    result = race(
        "void step(struct actor *a, size_t n) { while (n--) a[n].act(a + n); }", head=head
    )
    assert used(result, "is_read") == {"act", "moves"}


def test_the_declarations_compile_as_they_are_shown(race, tmp_path):
    for code in race(EACH % "items[i].at.x += items[i].real;").run.struct.declarations.values():
        (tmp_path / "pasted.c").write_text(HEAD[: HEAD.index("typedef struct body")] + code)
        subprocess.run(["cc", "-std=c11", "-Werror", "-fsyntax-only", "pasted.c"], check=True)


def test_rounding_that_the_flags_allow_is_no_difference(race, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O3 -ffast-math")
    step = "float step(body *b, size_t n) { float sum = 0; while (n--) sum += b++->at.x / 3.1f;"
    assert layouts(race(step + "return sum; }", counts=[100_000])) == LAYOUTS


def test_a_run_has_every_file_and_none_of_the_users_paths(race, tmp_path, monkeypatch):
    monkeypatch.setenv("CFLAGS", f"-O2 -I{tmp_path} -DSECRET=1")
    result = race(EACH % "sum += items[i].mass;", counts=[100, "1e3"], plots=True)
    lines = list(csv.DictReader((result.folder / "results.csv").read_text().splitlines()))
    assert {(line["puzzle"], line["contender"]) for line in lines} == {
        ("struct", name) for name in LAYOUTS
    }
    assert len(lines) == 10 and result.run.machine.flags == "-O2"
    files = [file for file in result.folder.rglob("*") if file.is_file()]
    assert {"summary.md", "struct-counts.svg", "struct-fields.svg"} <= {f.name for f in files}
    assert not any(str(tmp_path).encode() in file.read_bytes() for file in files)
    assert {file.name for file in tmp_path.iterdir()} == {"mine.c", "results"}


def test_explain_counts_each_layout(race, require, monkeypatch):
    require(shutil.which("valgrind"), "valgrind")
    monkeypatch.setenv("CFLAGS", "-O3")  # Valgrind can't run all that -march=native may use
    result = race(EACH % "sum += items[i].mass;", "--explain", counts=[300_000])
    counted = [row for row in result.run.rows if row.contender != "control"]
    misses = {row.contender: row.result.counts.read_misses for row in counted}
    assert misses["aos"] == pytest.approx(1, 0.1) and misses["soa"] < 0.13


@pytest.mark.parametrize(("use", "fields"), [("copy.mass", 1), ("(&copy)->mass", 14)])
def test_a_copy_counts_only_for_the_fields_that_are_used_of_it(race, use, fields):
    result = race(EACH % f"body copy = items[i]; sum += {use};")
    assert len(used(result, "is_read")) == fields


def test_a_bad_quote_in_a_variable_is_named(race, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-DX='1")
    assert "CFLAGS has no closing quotation" in race(EACH % "sum += items[i].mass;").err
