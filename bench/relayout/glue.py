"""The glue is the C that a rewritten source gets besides its own code.

A preprocessed file can have no macros or headers, and may be in any dialect from C89 on. So the
glue uses only built-in names, and only the forms that GCC and Clang accept everywhere.
"""

from relayout.layouts import FieldGroup, Layout
from relayout.read import ParsedProgram
from relayout.record import Field, Path, Shape
from relayout.source import as_identifier

ORIGIN = 3 << 51  # as in runtime.h
INLINE = "static __inline__ __attribute__((__always_inline__, __unused__))"

# This goes at the top of every source.
PRELUDE = f"""
typedef __typeof__(sizeof 0) lb_size;
typedef int lb_comparison(const void *, const void *);
#pragma GCC visibility push(default)
extern char *const lb_arrays[];
void lb_pool_start(void);
void lb_want_records(void);
void *lb_stop_wanting(void);
void *lb_adopt_local(const void *, lb_size);
void lb_release_local(void *);
void *lb_malloc(lb_size) __attribute__((__malloc__));
void *lb_calloc(lb_size, lb_size) __attribute__((__malloc__));
void *lb_aligned_alloc(lb_size, lb_size) __attribute__((__malloc__));
void *lb_memalign(lb_size, lb_size) __attribute__((__malloc__));
int lb_posix_memalign(void **, lb_size, lb_size);
void *lb_realloc(void *, lb_size);
void *lb_reallocarray(void *, lb_size, lb_size);
void lb_free(void *);
void *lb_memcpy(void *, const void *, lb_size);
void *lb_memmove(void *, const void *, lb_size);
void *lb_memset(void *, int, lb_size);
int lb_memcmp(const void *, const void *, lb_size);
void lb_qsort(void *, lb_size, lb_size, lb_comparison *);
void *lb_bsearch(const void *, const void *, lb_size, lb_size, lb_comparison *);
lb_size lb_fread(void *, lb_size, lb_size, void *);
lb_size lb_fwrite(const void *, lb_size, lb_size, void *);
long lb_read(int, void *, lb_size);
long lb_write(int, const void *, lb_size);
extern __thread struct lb_counts {{ lb_size moved, plain, sorted; }} *lb_slice
    __attribute__((__tls_model__("initial-exec")));
void *lb_count_pointer(int, const void *);
void *lb_count_escape(int, const void *);
void lb_count_plain_access(int, const void *);
void lb_count_moved_access(int);
void lb_stray_token(int);
void lb_count_want(int);
void lb_count_got(int, const void *);
#pragma GCC visibility pop
{INLINE} int lb_is_token(const void *p) {{ return (lb_size)p >> 52 == 1; }}
"""

POINTERS = """
typedef {record} lb_type;
{inline} long lb_index(const void *p) {{ return {offset} / {stride}; }}
{inline} long lb_stride(const void *p) {{ return lb_is_token(p) ? {stride} : sizeof(lb_type); }}
{inline} void *lb_move(const void *p, long n) {{ return (char *)p + n * lb_stride(p); }}
{inline} long lb_distance(const void *p, const void *q) {{
    long bytes = (const char *)p - (const char *)q;
    return lb_is_token(p) ? bytes / {stride} : bytes / (long)sizeof(lb_type);
}}
"""
# Each compiler sees through its own form of this subtraction, and can then vectorise a loop that
# moves a pointer.
OFFSET_FOR_GCC = f"(long)((lb_size)p - {ORIGIN}ul)"
OFFSET_FOR_CLANG = f"((const char *)p - (const char *){ORIGIN}ul)"

# In the counting build the one group is the struct itself, so any access works on what this gives.
COUNTED = f"""
static __attribute__((__unused__)) lb_type *lb_counted(int site, const void *p, long index) {{{{
    if (!lb_is_token(p)) {{{{
        lb_count_plain_access(site, (lb_type *)p + index);
        return (lb_type *)p + index;
    }}}}
    if ((long)((lb_size)p - {ORIGIN}ul) % {{stride}} != 0) lb_stray_token(site);
    if (lb_slice) lb_slice[site].moved++;
    else lb_count_moved_access(site);
    return &lb_group_0(p)[index].m0;
}}}}
"""

COPIERS = """
{inline} {kind} lb_get_{number}(const void *p, long i) {{
    {kind} value;
    {gets}
    return value;
}}
{inline} {kind} lb_put_{number}(const void *p, long i, {kind} value) {{
    {puts}
    return value;
}}
{inline} {kind} lb_get_either_{number}(const void *p, long i) {{
    return lb_is_token(p) ? lb_get_{number}(p, i) : ((lb_type *)p)[i]{path};
}}
{inline} {kind} lb_put_either_{number}(const void *p, long i, {kind} value) {{
    if (lb_is_token(p)) return lb_put_{number}(p, i, value);
    __builtin_memcpy((void *)&((lb_type *)p)[i]{path}, &value, sizeof value);
    return value;
}}
"""

# The struct is the lb_layout of runtime.h.
FOR_THE_RUNTIME = """
static void lb_gather(const void *p, void *record) {{
    const long i = 0;
    {gets}
}}
static void lb_scatter(const void *p, const void *record) {{
    const long i = 0;
    {puts}
}}
static const lb_size lb_element_sizes[] = {{ {sizes} }};
__attribute__((__weak__, __used__, __visibility__("default"))) const struct lb_layout {{
    lb_size record_size, stride, static_records, array_count;
    const lb_size *element_sizes;
    void (*gather)(const void *, void *);
    void (*scatter)(const void *, const void *);
}} lb_the_layout = {{
    sizeof(lb_type), {stride}, {static_records}, {array_count},
    lb_element_sizes, lb_gather, lb_scatter
}};
"""


def members(path: Path) -> str:
    return "".join(f".{as_identifier(name)}" for name in path)


class Glue:
    """The glue for one layout also says how rewritten code names each field."""

    def __init__(self, program: ParsedProgram, layout: Layout, stride: int) -> None:
        """Tokens lie `stride` bytes apart."""
        self.program = program
        self.layout = layout
        self.stride = stride
        self._structs = [part for part in program.record.whole.parts() if part.fields]

    def number_of(self, struct: Field) -> int:
        """Gives the number in the names of the functions that copy that struct."""
        return self._structs.index(struct)

    def lvalue(self, field: Field, path: Path, pointer: str, index: str, element: str = "") -> str:
        """Names a field of a moved record, which must lie in one group. `path` leads to it."""
        holder = self.layout.holder_of(field)
        assert holder
        number, place = holder
        group = self.layout.groups[number]
        if group.is_split:
            return f"lb_group_{number}({pointer}, {element})[{index}].m0"
        rest = members(path[len(group.fields[place].path) :])
        subscript = f"[{element}]" if element else ""
        return f"lb_group_{number}({pointer})[{index}].m{place}{rest}{subscript}"

    def declarations(self, type_name: str, is_clang: bool, is_counting: bool) -> str:
        """Gives what follows the struct's definition, which the source calls `type_name`."""
        offset = OFFSET_FOR_CLANG if is_clang else OFFSET_FOR_GCC
        parts = [
            "\n#pragma pack(push)\n#pragma pack()",  # the program may have left packing on
            POINTERS.format(record=type_name, inline=INLINE, offset=offset, stride=self.stride),
        ]
        first_array = 0
        for number, group in enumerate(self.layout.groups):
            parts.append(_group(number, group, first_array))
            first_array += group.array_count
        if is_counting:
            parts.append(COUNTED.format(stride=self.stride))
        for struct in self._structs:
            if struct.shape is Shape.STRUCT and not self.layout.holder_of(struct):
                parts.append(self._copiers(struct))
        parts += [self._for_the_runtime(), "#pragma pack(pop)\n"]
        return "\n".join(parts)

    def _copies(self, struct: Field, value: str) -> tuple[str, str]:
        """Gives the statements that gather a struct into `value`, and those that scatter it.

        They find the record at `p` and `i`.
        """
        gets = []
        puts = []
        if struct.has_padding:  # which the program may write to a file
            gets.append(f"__builtin_memset((void *)&{value}, 0, sizeof {value});")
        for number, group in enumerate(self.layout.groups):
            for place, field in enumerate(group.fields):
                if field not in struct.parts():
                    continue
                here = value + members(field.path[len(struct.path) :])
                for plain, moved in _pairs(field, here, number, place, group.is_split):
                    if field.shape is Shape.ANONYMOUS:  # it has no name, only a place
                        offset = field.offset - struct.offset
                        plain = f"((char *)&{value})[{offset}]"
                    gets.append(_copy(field, plain, moved, size_of=moved))
                    puts.append(_copy(field, moved, plain, size_of=moved))
        return "\n    ".join(gets), "\n    ".join(puts)

    def _copiers(self, struct: Field) -> str:
        gets, puts = self._copies(struct, "value")
        return COPIERS.format(
            inline=INLINE,
            kind=_type_of(struct.path),
            number=self.number_of(struct),
            path=members(struct.path),
            gets=gets,
            puts=puts,
        )

    def _for_the_runtime(self) -> str:
        sizes = []
        for number, group in enumerate(self.layout.groups):
            sizes += [f"sizeof(struct lb_fields_{number})"] * group.array_count
        gets, puts = self._copies(self.program.record.whole, "(*(lb_type *)record)")
        return FOR_THE_RUNTIME.format(
            gets=gets,
            puts=puts,
            sizes=", ".join(sizes),
            stride=self.stride,
            static_records=self.program.static_records,
            array_count=len(sizes),
        )


def _pairs(
    field: Field, here: str, group: int, place: int, is_split: bool
) -> list[tuple[str, str]]:
    """Gives each value of a field, as it is named in a plain record and in the pool."""
    if not is_split:
        return [(here, f"lb_group_{group}(p)[i].m{place}")]
    return [(f"{here}[{k}]", f"lb_group_{group}(p, {k})[i].m0") for k in range(field.length)]


def _copy(field: Field, to: str, origin: str, size_of: str) -> str:
    """An assignment tells the compiler more than memcpy does, so it is used wherever C allows."""
    if field.shape is Shape.BITS or (field.shape is Shape.VALUE and not field.is_const):
        return f"{to} = {origin};"
    return f"__builtin_memcpy((void *)&{to}, (const void *)&{origin}, sizeof {size_of});"


def _type_of(path: Path, suffix: str = "") -> str:
    return f"__typeof__((*(lb_type *)0){members(path)}{suffix})"


def _group(number: int, group: FieldGroup, first_array: int) -> str:
    """Each group has a type of its own, from which the compiler knows that no two overlap."""
    kind = f"struct lb_fields_{number}"
    if group.is_split:
        fields = f"{_type_of(group.fields[0].path, '[0]')} m0;"
        signature = f"lb_group_{number}(const void *p, long element)"
        array = f"lb_arrays[{first_array} + element]"
    else:
        fields = " ".join(_member(field, f"m{place}") for place, field in enumerate(group.fields))
        signature = f"lb_group_{number}(const void *p)"
        array = f"lb_arrays[{first_array}]"
    return (
        f"{kind} {{ {fields} }};\n"
        f"{INLINE} {kind} *{signature} {{ return ({kind} *){array} + lb_index(p); }}"
    )


def _member(field: Field, name: str) -> str:
    if field.shape is Shape.BITS:
        return f"{field.type_name} {name} : {field.bits};"
    if field.shape is Shape.ANONYMOUS:
        inner = [_member(each, _own_name(each)) for each in field.fields]
        return f"{field.type_name} {{ {' '.join(inner)} }} {name};"
    alignment = f" __attribute__((__aligned__({field.alignment})))" if field.is_over_aligned else ""
    return f"{_type_of(field.path)} {name}{alignment};"


def _own_name(field: Field) -> str:
    return "" if field.shape is Shape.ANONYMOUS else as_identifier(field.path[-1])
