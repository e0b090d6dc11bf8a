"""Calling the C library. ctypes releases the GIL for the length of each call."""

import ctypes
import os
import re
import sys
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Thread

from tqdm import tqdm

from topotip import errors

PathLike = str | os.PathLike[str]

STAGING_NAME = ".topotip-input"  # as in io/paths.h

library = ctypes.CDLL(str(Path(__file__).with_name("libtopotip-binding.so")))
library.topotip_version.restype = ctypes.c_char_p
VERSION: str = library.topotip_version().decode()

# By topotip_status.
EXCEPTIONS = {
    1: errors.InputError,
    2: errors.SettingError,
    3: errors.TooLargeError,
    4: errors.OutOfMemoryError,
    5: errors.NumericalError,
    7: errors.FileError,
}

Message = ctypes.c_char * 1024


class Call(ctypes.Structure):
    _fields_ = (
        ("cancel", ctypes.c_int),
        ("done", ctypes.c_size_t),
        ("total", ctypes.c_size_t),
        ("answer", ctypes.POINTER(ctypes.c_char)),
        ("notices", ctypes.POINTER(ctypes.c_char)),
        ("answer_size", ctypes.c_size_t),
        ("notices_size", ctypes.c_size_t),
        ("message", Message),
    )


def check(status: int, message: bytes) -> None:
    if status:
        text = re.sub(rf"/\S*{re.escape(STAGING_NAME)}/", "", message.decode(errors="replace"))
        raise EXCEPTIONS.get(status, errors.TopotipError)(text)


def spell(value: object) -> str:
    """As on the command line."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(spell, value))
    return str(value)


def strings(texts: Iterable[str]) -> "ctypes.Array[ctypes.c_char_p]":
    encoded = [os.fsencode(text) for text in texts]
    if any(b"\0" in text for text in encoded):
        raise errors.SettingError("a path or an option holds a null character")
    return (ctypes.c_char_p * (len(encoded) + 1))(*encoded)


def watch(outcome: Future[tuple[bytes, str]], state: Call, progress: bool | None) -> None:
    if wait([outcome], 0.2).done:
        return
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    with tqdm(disable=not progress, leave=False, desc="topotip") as bar:
        while not wait([outcome], 0.1).done:
            bar.total = state.total or None
            bar.update(state.done - bar.n)


def call(
    command: str,
    operands: Iterable[PathLike],
    options: Mapping[str, object],
    progress: bool | None = False,
) -> bytes:
    """Runs a command and returns its answer. Options that are None keep their defaults.

    The work has a thread of its own, so that this one can take KeyboardInterrupt. OpenMP's threads
    end with it, which also leaves the process safe to fork.
    """
    given = (
        (name.replace("_", "-"), value) for name, value in options.items() if value is not None
    )
    settings = strings(text for name, value in given for text in (name, spell(value)))
    paths, state = strings(map(os.fsdecode, operands)), Call()
    outcome: Future[tuple[bytes, str]] = Future()

    def work() -> None:
        try:
            status = library.topotip_python_call(
                command.encode(), paths, settings, ctypes.byref(state)
            )
            check(status, state.message)
            notices = state.notices[: state.notices_size].decode(errors="replace")
            outcome.set_result((state.answer[: state.answer_size], notices))
        except Exception as failure:
            outcome.set_exception(failure)
        finally:
            library.topotip_python_free(ctypes.byref(state))

    thread = Thread(target=work, name="topotip")
    try:
        thread.start()
        watch(outcome, state, progress)
    finally:
        state.cancel = 1
        if thread.is_alive():
            thread.join(0.7)  # a LAPACK call cannot be stopped, and is left to end by itself
    answer, notices = outcome.result()
    for notice in re.split(r"\n(?! )", notices)[:-1]:
        warnings.warn(notice.replace("Warning: ", ""), errors.TopotipWarning, stacklevel=3)
    return answer
