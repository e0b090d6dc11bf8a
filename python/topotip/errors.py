"""An exception for each way that the library fails."""

from topotip._escapes import as_shown


class TopotipError(Exception):
    """The base class of all of topotip's errors."""

    def __str__(self) -> str:
        return as_shown(super().__str__())


class InputError(TopotipError, ValueError):
    """The data cannot be used."""


class SettingError(TopotipError, ValueError):
    """An option is unknown or out of range, or conflicts with another."""


class TooLargeError(TopotipError, MemoryError):
    """The work was refused for its size."""


class OutOfMemoryError(TopotipError, MemoryError):
    """Memory ran out during the work."""


class NumericalError(TopotipError, ArithmeticError):
    """A matrix decomposition did not converge."""


class FileError(TopotipError, OSError):
    """Results could not be written or opened, or would have replaced others."""


class TopotipWarning(UserWarning):
    """Rows were left out, or a result is in doubt."""

    def __str__(self) -> str:
        return as_shown(super().__str__())
