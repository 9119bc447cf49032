"""libclang parses each source. This wraps it, and hides the ways in which its versions differ."""

from __future__ import annotations

import functools
import importlib
import re
from collections.abc import Iterator
from typing import Any

from relayout.errors import CannotLayOut
from relayout.source import ONE_CHARACTER_A_BYTE, Source, Span

# GCC has these built in, and libclang lacks them or reads them more strictly. For libclang they
# become unknown functions, with names of the same length so that no offset changes.
GCCS_OWN_FUNCTIONS = re.compile(r"\b_(_(?:atomic_\w+|builtin_(?:tgmath|shuffle|assoc_barrier)))\b")
GCCS_OWN_TYPES = [
    "-D_Float32=float",
    "-D_Float32x=double",
    "-D_Float64=double",
    "-D_Float64x=long double",
    "-D_Float128=long double",
]
# Older versions of libclang lack C23's keywords, so it is read as C17 with these.
C23_KEYWORDS = [
    "-Dbool=_Bool",
    "-Dtrue=1",
    "-Dfalse=0",
    "-Dnullptr=((void *)0)",
    "-Dconstexpr=const",
    "-Dalignas=_Alignas",
    "-Dalignof=_Alignof",
    "-Dstatic_assert=_Static_assert",
    "-Dthread_local=_Thread_local",
    "-Dtypeof_unqual=typeof",
]
# These flags of the program's build change how a struct is laid out.
LAYOUT_FLAGS = re.compile(r"-f(pack-struct.*|short-enums|short-wchar|ms-extensions)|-mms-bitfields")
ARRAY_KINDS = ("CONSTANTARRAY", "INCOMPLETEARRAY", "VARIABLEARRAY")


@functools.cache
def _index() -> Any:
    try:
        return importlib.import_module("clang.cindex").Index.create()
    except Exception as error:
        packages = "apt has python3-clang, conda-forge has python-clang, and pip has libclang"
        raise CannotLayOut(f"--struct needs libclang's Python module; {packages}") from error


def _kind_of(thing: Any) -> str:
    """The Python module may lack a kind that its library has, such as that of _Float16."""
    try:
        return str(thing.kind.name)
    except ValueError:
        return "UNKNOWN"


class Tree:
    """A tree is the syntax of one source, or of some other text in the same dialect."""

    def __init__(self, source: Source, text: str | None = None) -> None:
        text = source.text if text is None else text
        if not source.compilation.dialect.is_clang:
            text = GCCS_OWN_FUNCTIONS.sub(r"x\1", text)
        file = source.compilation.preprocessed.with_suffix(".c")
        file.write_bytes(text.encode(ONE_CHARACTER_A_BYTE))
        self._unit = _index().parse(str(file), _options_for(source))
        file.unlink()
        self.declarations = Node(self._unit.cursor).children

    def errors(self) -> dict[int, str]:
        """Gives what libclang could not read, by its offset."""
        errors = {}
        for diagnostic in self._unit.diagnostics:
            if diagnostic.severity >= diagnostic.Error:
                errors[diagnostic.location.offset] = str(diagnostic.spelling)
        return errors


def _options_for(source: Source) -> list[str]:
    compilation = source.compilation
    options = ["-xc", "-undef", "-Wno-everything", "-ferror-limit=0", "-std=gnu17"]
    if compilation.dialect.is_c23:
        options += C23_KEYWORDS
    else:
        options += [flag for flag in compilation.flags if flag.startswith("-std=")]
    if not compilation.dialect.is_clang:
        options += GCCS_OWN_TYPES
    return options + [flag for flag in compilation.flags if LAYOUT_FLAGS.fullmatch(flag)]


class Type:
    """Every question about a type looks through its typedefs. Only `spelling` keeps them."""

    def __init__(self, written: Any) -> None:
        self._written = written
        self._type = written.get_canonical()
        self.kind = _kind_of(self._type)

    @property
    def spelling(self) -> str:
        return str(self._written.spelling)

    @property
    def size(self) -> int:
        """This is negative if the type is incomplete, or has a size only at run time."""
        return int(self._type.get_size())

    @property
    def alignment(self) -> int:
        return int(self._written.get_align())

    @property
    def is_const(self) -> bool:
        return bool(self._type.is_const_qualified())

    @property
    def is_pointer(self) -> bool:
        return self.kind == "POINTER"

    @property
    def is_array(self) -> bool:
        return self.kind in ARRAY_KINDS

    @property
    def is_record(self) -> bool:
        """Tells whether it is a struct or a union."""
        return self.kind == "RECORD"

    @property
    def pointee(self) -> Type:
        """Gives what it points to or, for an array, its element."""
        if self.is_array:
            return Type(self._type.get_array_element_type())
        return Type(self._type.get_pointee())

    @property
    def without_arrays(self) -> Type:
        return self.pointee.without_arrays if self.is_array else self

    @property
    def length(self) -> int:
        return int(self._type.get_array_size())

    @property
    def declaration(self) -> Node:
        """Gives that of a struct, union or enum. It is the definition, if the source has one."""
        declaration = self._type.get_declaration()
        return Node(declaration.get_definition() or declaration)

    @property
    def fields(self) -> list[Node]:
        return [Node(field) for field in self._type.get_fields()]

    @property
    def as_integer(self) -> Type:
        """Gives the integer type that an enum is held in, or else the type itself."""
        if self.kind == "ENUM":
            return Type(self._type.get_declaration().enum_type).as_integer
        return Type(self._type)


class Node:
    def __init__(self, cursor: Any) -> None:
        self._cursor = cursor
        self.kind = _kind_of(cursor)

    @functools.cached_property
    def children(self) -> list[Node]:
        return [Node(child) for child in self._cursor.get_children()]

    @functools.cached_property
    def span(self) -> Span:
        extent = self._cursor.extent
        return Span(extent.start.offset, extent.end.offset)

    @functools.cached_property
    def type(self) -> Type:
        return Type(self._cursor.type)

    @functools.cached_property
    def name(self) -> str:
        """This is empty for anything unnamed, whatever libclang would call it."""
        spelling = str(self._cursor.spelling or "")
        return spelling if re.fullmatch(r"[\w$]+", spelling) else ""

    @property
    def offset(self) -> int:
        """Gives where a declaration's name stands, or its keyword if it has none."""
        return int(self._cursor.location.offset)

    @property
    def identity(self) -> int:
        """This is the same for all the declarations of one thing in one source."""
        return int(self._cursor.canonical.location.offset)

    @property
    def referenced(self) -> Node | None:
        cursor = self._cursor.referenced
        return None if cursor is None else Node(cursor)

    @property
    def is_definition(self) -> bool:
        return bool(self._cursor.is_definition())

    @property
    def is_expression(self) -> bool:
        return self.kind.endswith(("_EXPR", "_OPERATOR", "_LITERAL", "Expr"))

    @property
    def is_implicit_cast(self) -> bool:
        if self.kind != "UNEXPOSED_EXPR" or len(self.children) != 1:
            return False
        return self.children[0].span == self.span

    @property
    def bare(self) -> Node:
        """Gives the expression without any brackets or implicit casts round it."""
        if self.kind == "PAREN_EXPR" or self.is_implicit_cast:
            return self.children[0].bare
        return self

    @property
    def uncast(self) -> Node:
        """Gives the expression without any brackets or casts at all."""
        bare = self.bare
        return bare.children[-1].uncast if bare.kind == "CSTYLE_CAST_EXPR" else bare

    def descendants(self) -> Iterator[Node]:
        waiting = list(self.children)
        while waiting:
            node = waiting.pop()
            waiting += node.children
            yield node

    # The rest are each for one kind of declaration.

    @property
    def parameters(self) -> list[Node]:
        return [Node(parameter) for parameter in self._cursor.get_arguments()]

    @property
    def result_type(self) -> Type:
        return Type(self._cursor.result_type)

    @property
    def aliased_type(self) -> Type:
        return Type(self._cursor.underlying_typedef_type)

    @property
    def enum_value(self) -> int:
        return int(self._cursor.enum_value)

    @property
    def bit_offset(self) -> int:
        return int(self._cursor.get_field_offsetof())

    @property
    def bit_width(self) -> int | None:
        """This is None unless the field is a bit-field."""
        return int(self._cursor.get_bitfield_width()) if self._cursor.is_bitfield() else None

    @property
    def storage(self) -> str:
        """Gives a variable's storage class, such as "STATIC", "EXTERN" or "NONE"."""
        return str(self._cursor.storage_class.name)

    @property
    def is_external(self) -> bool:
        """Tells whether other sources can name it."""
        return bool(self._cursor.linkage.name == "EXTERNAL")

    @property
    def is_thread_local(self) -> bool:
        return bool(self._cursor.tls_kind.name != "NONE")
