"""The errors that the `seams` command prints as one line."""


class SeamsError(Exception):
    """The thing checked is not so. The message names the cause and the next move."""

    exit_status = 1


class WrongUseError(SeamsError):
    """The caller asked for something that cannot be done as asked."""

    exit_status = 2


class NewerFormatError(SeamsError):
    """A file was written by a later Seams, and is left alone."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} was written by a newer Seams and is left alone: update Seams.")
