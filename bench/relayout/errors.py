"""Two things can stop a program from being laid out: the program, and we ourselves."""


class CannotLayOut(Exception):
    """The program can't be laid out as it is. `place` is its FILE:LINE, if there is one."""

    def __init__(self, cause: str, place: object = "") -> None:
        super().__init__(f"{place}: {cause}" if place else cause)
        self.is_placed = bool(place)


class OurFailure(CannotLayOut):
    """The program is not to blame."""

    def __init__(self, cause: str, place: object = "") -> None:
        super().__init__(f"{cause}; that is layoutbench's failure, and not your program's", place)
