"""A whole program under --struct and --build: what works unchanged, and what gets no verdict."""

import csv
import importlib.util
import shutil
import subprocess

import pytest

HEAD = """#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
typedef struct dot { int key; float x, y; char name[12]; double weight; } dot;
enum { N = 2000 };
static void fill(dot *d, int n) {
    for (int i = 0; i < n; i++) d[i] = (dot){i * 7919 % 1009, (float)i, 2, "dot", 0.5};
}
static void show(const dot *d, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += d[i].key * (i % 7) + d[i].x;
    printf("%.1f\\n", sum);
}
"""
FIRST_LINE = HEAD.count("\n") + 1
MAIN = "int main(void) { %s return 0; }"
WITH_DOTS = MAIN % "dot *d = malloc(N * sizeof *d); fill(d, N); %s"
PLAIN = WITH_DOTS % "show(d, N);"
BUILD = "cc -O2 main.c -o main"
BY_KEY = """static int by_key(const void *a, const void *b) {
    return ((const dot *)a)->key - ((const dot *)b)->key; }"""


@pytest.fixture(autouse=True)
def here(require, tmp_path, monkeypatch):
    require(importlib.util.find_spec("clang"), "libclang's Python module")
    (tmp_path / "my program").mkdir()
    monkeypatch.chdir(tmp_path / "my program")
    return tmp_path / "my program"


@pytest.fixture
def race(drive, here):
    def run(code, *options, build=BUILD, command="./main", name="dot", head=HEAD, **keywords):
        (here / "main.c").write_text(f"{head}{code}\n")
        return drive("--quick", "--struct", name, "--build", build, command, *options, **keywords)

    return run


def said(result):
    return " ".join(result.out.split())


def all_moved(result):
    assert result.code == 0, result.err
    assert {row.result.status for row in result.run.rows} == {"ok"}
    assert {"aos", "control", "soa"} <= {row.contender for row in result.run.rows}
    return result.run.struct.moved_share == 1


def contents(folder):
    return {
        path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
    }


PROGRAMS = {
    "calloc, realloc and free": MAIN
    % """dot *d = NULL;
    for (int n = 0; n < N; n++) { d = realloc(d, (n + 1) * sizeof *d); fill(d + n, 1); d[n].x = n; }
    show(d, N); free(d); d = calloc(N, sizeof *d); show(d, N);""",
    "aligned allocation": MAIN
    % """dot *a = aligned_alloc(64, N * sizeof *a), *b;
    if (posix_memalign((void **)&b, 128, N * sizeof *b)) return 1;
    fill(a, N); fill(b, N); show(a, N); show(b, N); printf("%d\\n", (int)((uintptr_t)b % 128));""",
    "a wrapper, and a void pointer": "void *get(size_t n) { return memset(malloc(n), 0, n); }"
    + MAIN % "void *any = get(N * sizeof(dot)); dot *d = any; fill(d, N); show(d, N);",
    "a size and a block that are held in variables": MAIN
    % """size_t bytes = N * sizeof(dot); void *a = malloc(bytes), *b, *text = malloc(bytes);
    b = malloc(bytes); memset(a, 0, bytes); dot *d = a; fill(b, N); show(d, N); show(b, N);
    puts(strcpy(text, "no records"));""",
    "a call that allocates something else": """
    static dot *all; static void *find(int i) { char *log = malloc(sizeof(dot)); *log = 1;
        printf("%d\\n", *(volatile char *)log); return all + i; }"""
    + WITH_DOTS % "all = d; dot *third = find(3); third->key = 5; show(d, N);",
    "single nodes": MAIN
    % """dot *all[N];
    for (int i = 0; i < N; i++) { all[i] = malloc(sizeof(dot)); fill(all[i], 1); all[i]->x = i; }
    for (int i = 0; i < N; i += 2) { free(all[i]); all[i] = calloc(1, sizeof(dot)); }
    for (int i = 0; i < N; i += 99) show(all[i], 1);""",
    "global and static arrays": "dot all[N], *const end = all + N; dot some[99] = {[5] = {8, 9}};"
    + MAIN
    % """static dot mine[N]; fill(all, N); fill(mine, N); end[-1].x = sizeof all / sizeof *all;
    show(all, N); show(mine, N); show(some, 99);""",
    "local arrays": "static void work(int n) { dot a[n], b[N] = {{4, 5}}, *p = b;"
    "fill(a, n); show(a, n); show(p, N); }" + MAIN % "for (int n = 99; n < N; n *= 2) work(n);",
    "grids": "static dot grid[40][50];"
    + MAIN
    % """int w = 50; dot (*rows)[w] = malloc(40 * sizeof *rows); fill(grid[0], N); fill(*rows, N);
    for (int y = 0; y < 40; y++) grid[y][y].x += rows[39 - y][y].key;
    show(&grid[0][0], N); printf("%d\\n", (int)(&rows[7] - rows));""",
    "memcpy, memmove and memset": WITH_DOTS
    % """dot *e = malloc(N * sizeof *e), one; memcpy(e, d, N * sizeof *d);
    memmove(e + 1, e, 99 * sizeof *e); memset(e + 500, 0, 9 * sizeof *e);
    memcpy(&one, e + 7, sizeof one); memcpy(e, &one, 8); show(e, N);
    printf("%d\\n", !memcmp(d + 900, e + 900, sizeof *d));""",
    "qsort and bsearch": BY_KEY
    + WITH_DOTS
    % """qsort(d, N, sizeof *d, by_key); show(d, N);
    printf("%d\\n", (int)((dot *)bsearch(d + 77, d, N, sizeof *d, by_key) - d));""",
    "fwrite and fread": WITH_DOTS
    % """FILE *f = fopen("dots.bin", "w+"); fwrite(d, sizeof *d, N, f); rewind(f);
    dot *e = malloc(N * sizeof *e); printf("%zu\\n", fread(e, sizeof *e, N, f)); show(e, N);""",
    "a container that steps by bytes": """static void *at(void *base, size_t i, size_t size) {
    return (char *)base + i * size; }"""
    + WITH_DOTS % "for (int i = 0; i < N; i++) ((dot *)at(d, i, sizeof *d))->x++; show(d, N);",
    "an exit code of its own": WITH_DOTS % "show(d, N); return 3;",
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_ordinary_programs_race_unchanged(race, program):
    assert all_moved(race(PROGRAMS[program]))


@pytest.mark.parametrize("program", ["global and static arrays", "local arrays", "grids"])
def test_clang_builds_them_too(race, require, program):
    require(shutil.which("clang"), "clang")
    result = race(PROGRAMS[program], build="clang -O2 -Wall -std=gnu99 main.c -o main")
    assert all_moved(result) and result.run.machine.compiler.startswith("Clang")


def test_threads_and_openmp_work(race):
    code = """#include <pthread.h>
    static void *work(void *sum) { for (int i = 0; i < N; i++) { dot *d = malloc(sizeof *d);
        d->key = i; *(long *)sum += d->key; free(d); } return NULL; }"""
    code += (
        WITH_DOTS
        % """pthread_t other; long sums[2] = {0};
    pthread_create(&other, NULL, work, sums); work(sums + 1); pthread_join(other, NULL);
    #pragma omp parallel for default(none) shared(d)
    for (dot *p = d; p < d + N; p++) p->x += p->y;
    show(d, N); printf("%ld %ld\\n", sums[0], sums[1]);"""
    )
    assert all_moved(race(code, build=f"{BUILD} -fopenmp -pthread"))


def test_old_c_with_strict_flags_works(race):
    code = """#include <stdio.h>
    #include <stdlib.h>
    typedef struct { int key; double x; } *Dot;
    static void set(d, key) register Dot d; int key; { d->key = key; d++; d[-1].x = 1; }
    int main() { Dot d = (Dot)malloc(99 * sizeof *d); int i, sum = 0;
        for (i = 0; i < 99; i++) set(d + i, i);
        for (i = 0; i < 99; i++) sum += d[i].key;
        printf("%d\\n", sum); return 0; }"""
    build = f"{BUILD} -std=c89 -pedantic-errors -Werror"
    assert all_moved(race(code, head="", name="Dot", build=build))


@pytest.fixture
def example(root, here):
    shutil.copytree(root / "bench/inputs/structs/sparks", here, dirs_exist_ok=True)
    return ("--quick", "--struct", "particle", "--build", "make", "./sparks 3000 5")


def test_the_example_gives_the_whole_answer_and_its_folder_is_only_read(drive, example, here):
    subprocess.run(["make"], check=True, capture_output=True)  # it may already be built
    before = contents(here)
    result = drive(*example, plots=True)
    assert all_moved(result) and contents(here) == before

    lines = list(csv.DictReader((result.folder / "results.csv").read_text().splitlines()))
    assert {"aos", "control", "hot-cold", "soa"} <= {line["contender"] for line in lines}
    assert all(line["puzzle"] == "struct" and float(line["median_seconds"]) for line in lines)
    struct = result.run.struct
    assert sum(field.share for field in struct.fields) == pytest.approx(1)
    assert "move" in struct.functions and struct.loops[0].place.startswith("physics.c:")
    assert struct.loops[0].is_vectorised["soa"] and "-O3" in result.run.machine.flags
    assert struct.lines_to_change["soa"].keys() == {"main.c", "physics.c", "particle.h"}
    for file in result.folder.rglob("*.*"):
        assert str(here).encode() not in file.read_bytes()


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_each_remark_goes_to_its_own_loop(race, require, compiler):
    require(shutil.which(compiler), compiler)
    code = """__attribute__((noinline)) void work(dot *d, int n) { float x = 0;
    for (int i = 0; i < n; i++) d[i].x += d[i].y * d[i].y;
    for (int i = 0; i < n; i++) d[i].y = x = x / 2 + d[i].y;
    for (int i = 0; i < n; i++) d[i].x += d[i].y * d[i].y; }
    """
    main = WITH_DOTS % "for (int k = 0; k < 50; k++) work(d, N - k); show(d, N);"
    struct = race(code + main, build=f"{compiler} -O3 main.c -o main").run.struct
    said = {loop.place: loop.is_vectorised["soa"] for loop in struct.loops}
    assert [said[f"main.c:{FIRST_LINE + line}"] for line in (1, 2, 3)] == [True, False, True]


def test_cmake_with_a_shared_library_works_even_if_it_was_configured_before(race, here):
    (here / "memory.c").write_text("#include <stdlib.h>\nvoid *get(size_t n) { return malloc(n); }")
    (here / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(dots C)\n"
        "add_library(memory SHARED memory.c)\n"
        "add_executable(main main.c)\ntarget_link_libraries(main memory)\n"
    )
    code = "void *get(size_t);" + MAIN % "dot *d = get(N * sizeof *d); fill(d, N); show(d, N);"
    (here / "main.c").write_text(f"{HEAD}{code}\n")
    subprocess.run(["cmake", "-B", "build"], check=True, capture_output=True)
    before = contents(here / "build")
    assert "configure it again" in race(code, build="cmake --build build").err
    build = "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build"
    assert all_moved(race(code, build=build, command="build/main"))
    assert contents(here / "build") == before


def test_every_run_starts_from_the_built_files_even_through_a_link_or_a_whole_path(race, here):
    (here / "state").write_text("1")
    (here / "link").symlink_to(here / "state")
    command = f"./main && cat state && echo 2 >>link && mkdir out && echo 3 >'{here}/out/new'"
    assert all_moved(race(PLAIN, command=command))
    assert (here / "state").read_text() == "1" and not (here / "out").exists()


def test_what_varies_is_left_out_and_the_user_is_told(race):
    timed = 'show(d, N); printf("%d dots took %ld s\\n", N, (long)(clock() / 10000));'
    result = race(WITH_DOTS % timed)
    assert all_moved(result) and "not compared: part of line 2 of its standard output" in said(
        result
    )


@pytest.mark.parametrize("shown", ["", 'printf("took %ld s, at %ld\\n", clock(), time(NULL));'])
def test_a_program_that_shows_nothing_to_compare_gets_no_verdict(race, shown):
    result = race(WITH_DOTS % shown)
    assert (result.code, result.run) == (2, None) and "nothing to compare" in result.err


@pytest.mark.parametrize(
    ("use", "difference"),
    [
        ('printf("%g\\n", sum);', "its standard output differs at line 2"),
        ('fprintf(stderr, "%g\\n", sum);', "its standard error differs"),
        ('fprintf(fopen("out", "w"), "%g\\n", sum);', "the file out differs"),
        ("return sum == 2 * N;", "it exited with 0, and not 1"),
    ],
)
def test_a_layout_with_other_results_is_left_out_and_the_others_race(race, use, difference):
    both = "d[i].y += d[i].x * 0;"
    walk = f"double sum = 0; for (int i = 0; i < N; i++) {{ {both}\nsum += (&d[i].x)[1]; }}"
    head = HEAD.replace("double weight;", "double weight; char last;").replace(
        "int key", "char first; int key"
    )
    result = race(WITH_DOTS % f"show(d, N); {walk} {use}", head=head.replace("(dot){", "(dot){0, "))
    by_name = {row.contender: row.result for row in result.run.rows}
    assert result.code == 0 and by_name["reordered"].samples
    assert by_name["soa"].status == "skipped" and difference in by_name["soa"].detail
    assert by_name["soa"].detail.startswith(f"main.c:{FIRST_LINE + 1}: ")


def test_results_are_checked_in_every_run(race, tmp_path):
    runs = tmp_path / "runs"
    # Only a layout that keeps x apart from y goes wrong, and only once it has passed its check.
    late = f"""int is_apart = &d[1].x == &d[0].x + 1;
    if (is_apart && access("{runs}", F_OK) == 0) d[1].key++;
    if (is_apart) fclose(fopen("{runs}", "w"));"""
    result = race(WITH_DOTS % f"{late} show(d, N);")
    statuses = {row.contender: row.result.status for row in result.run.rows}
    assert (result.code, statuses["soa"], statuses["aos"]) == (1, "wrong", "ok")


def test_rounding_that_the_flags_allow_is_no_difference(race):
    adding = "float sum = 0; for (int i = 0; i < N; i++) sum += d[i].x / 3.1f + d[i].key * 1e-3f;"
    build = "cc -O3 -march=native -ffast-math main.c -o main"
    assert all_moved(race(WITH_DOTS % f'{adding} printf("%.9g\\n", sum);', build=build))


INSIDE = "struct world { int age; dot dots[N]; } world;"


def test_records_inside_another_struct_stay_and_can_leave_no_verdict(race):
    mostly = race(INSIDE + WITH_DOTS % "show(d, N); fill(world.dots, 200); show(world.dots, 200);")
    assert mostly.run.struct.moved_share == pytest.approx(10 / 11)
    assert "91% of the accesses were moved" in said(mostly) and "no verdict" not in said(mostly)

    few = race(INSIDE + WITH_DOTS % "for (int i = 0; i < 9; i++) show(world.dots, N);")
    assert "There is no verdict, because only 22% of the accesses were moved" in said(few)

    none = race(INSIDE + MAIN % "fill(world.dots, N); show(world.dots, N);")
    assert none.code == 2 and "no verdict" in none.err and "main.c:11" in none.err


@pytest.mark.parametrize(
    ("code", "options", "message"),
    [
        (PLAIN, {"name": "dots"}, "The structs that were seen are dot."),
        (PLAIN, {"build": "true"}, "the build compiled no C file. It must compile every file"),
        (PLAIN, {"build": "echo it broke; false"}, "the build exited with 1:\nit broke"),
        (PLAIN, {"command": "./mian"}, "as written was not found"),
        (PLAIN, {"command": "echo usage"}, "the run used no dot"),
        (WITH_DOTS % "abort();", {}, "as written was ended by signal 6"),
        (
            WITH_DOTS % 'show(d, N);\nprintf("%zu\\n", strlen((void *)d));',
            {},
            f"main.c:{FIRST_LINE + 1}: the bytes of the records",
        ),
        (
            WITH_DOTS % 'show(d, N);\nfflush(NULL); pwrite(fileno(fopen("f", "w")), d, 8, 0);',
            {},
            f"main.c:{FIRST_LINE + 1}: `pwrite` uses the bytes",
        ),
        (
            "void *same(void *any) { return any; }"
            + WITH_DOTS % 'void *v = d; show(same(d), N);\nprintf("%d", ((volatile char *)v)[8]);',
            {},
            f"main.c:{FIRST_LINE + 1}: the bytes of the records",
        ),
        ("typedef union { int a, b; } both;" + PLAIN, {"name": "both"}, "both is a union"),
        (
            "struct tail { int n;\nint rest[]; };" + PLAIN,
            {"name": "tail"},
            f"main.c:{FIRST_LINE + 1}: `rest` has no fixed size",
        ),
    ],
    ids=range(11),
)
def test_what_cannot_be_raced_is_told_why(race, code, options, message):
    result = race(code, **options)
    assert result.code != 0 and result.run is None and message in result.err


@pytest.mark.parametrize("hanging", [{"build": "sleep 600"}, {"command": "sleep 600"}])
def test_the_timeout_holds_for_the_build_and_the_run(race, hanging):
    result = race(PLAIN, "--timeout", 3, **hanging)
    assert result.code == 1 and "did not finish in time" in result.err


def test_our_own_failure_is_called_ours(race, monkeypatch):
    monkeypatch.setattr("relayout.write.members", lambda path: ".missing")
    result = race(PLAIN)
    assert result.code == 2 and "main.c:11: our rewriting" in result.err
    assert "layoutbench's failure" in result.err.splitlines()[-1]


def test_a_program_that_is_built_outside_its_folder_is_refused(race, tmp_path):
    result = race(PLAIN, build=f"cc -O2 main.c -o {tmp_path}/main", command=f"{tmp_path}/main")
    assert result.code == 2 and "each build replaces the program" in result.err


def test_a_whole_path_in_a_makefile_a_script_or_a_source_leads_into_the_copy(race, here):
    (here / "Makefile").write_text(
        f"top = '{here}'\n"
        "main:\n"
        "\trm -r $(top)/objects && mkdir $(top)/objects\n"
        "\tcc -O2 -c main.c -o $(top)/objects/main.o\n"
        "\tar rcs $(top)/libmain.a $(top)/objects/main.o\n"
        "\tcc -o main -L$(top) -lmain\n"
    )
    (here / "run.sh").write_text(f"'{here}/main'")
    (here / "objects").mkdir()
    kept = [here / "objects/mine", here / "libmain.a", here / "out.txt"]
    for file in kept:
        file.write_text("!<arch>\n")
    writes = f'show(d, N); fprintf(fopen("{here}/out.txt", "w"), "%d", d[1].key);'
    assert all_moved(race(WITH_DOTS % writes, build="make", command="sh run.sh"))
    assert [file.read_text() for file in kept] == ["!<arch>\n"] * 3


@pytest.fixture
def path_in_a_variable(here, monkeypatch):
    monkeypatch.setenv("PROJECT", str(here))


@pytest.mark.usefixtures("path_in_a_variable")
def test_no_compiler_writes_into_the_users_folder(race, here):
    (here / "build.sh").write_text('cc -O2 main.c -o "$PROJECT/main"')
    result = race(PLAIN, build="sh build.sh")
    assert result.code == 1 and "only to be read" in result.err and not (here / "main").exists()


@pytest.mark.usefixtures("path_in_a_variable")
def test_a_build_that_installs_into_the_users_folder_is_stopped_before_any_new_layout(race, here):
    (here / "build.sh").write_text(f'{BUILD} && cp main "$PROJECT/installed"')
    result = race(PLAIN, build="sh build.sh")
    assert result.code == 2 and f"{here}/installed changes whenever the build" in result.err
    subprocess.run(BUILD, shell=True, check=True)
    assert (here / "installed").read_bytes() == (here / "main").read_bytes()


@pytest.mark.usefixtures("path_in_a_variable")
def test_a_program_that_writes_into_the_users_folder_gets_no_verdict(race, here):
    result = race(PLAIN, command='./main | tee "$PROJECT/out.txt"')
    assert (result.code, result.run) == (2, None)
    assert f"{here}/out.txt changes whenever the program" in result.err


@pytest.mark.usefixtures("path_in_a_variable")
def test_a_file_that_is_saved_once_during_the_build_is_not_blamed_on_it(race, here):
    (here / "build.sh").write_text(f'test -e "$PROJECT/notes" || touch "$PROJECT/notes"; {BUILD}')
    assert all_moved(race(PLAIN, build="sh build.sh")) and (here / "notes").exists()


def test_a_command_may_name_the_folder_from_home(race, here, monkeypatch):
    plain = here.rename(here.with_name("plain"))
    here.symlink_to(plain)
    monkeypatch.setenv("HOME", str(plain.parent))
    assert all_moved(race(PLAIN, build="cc -O2 $HOME/plain/main.c -o ~/plain/main"))
    assert not (plain / "main").exists()


def test_a_program_that_fails_alike_in_every_run_gets_no_verdict(race):
    result = race(WITH_DOTS % 'show(d, N); perror("../data.txt"); return 1;')
    assert (result.code, result.run) == (1, None) and "../data.txt" in result.err


def test_links_and_folders_are_put_back_after_each_run(race, here):
    (here / "empty").mkdir()
    (here / "file").write_text("1")
    assert all_moved(
        race(PLAIN, command="./main && rmdir empty && rm file && mkdir file && ln -s main link")
    )
