"""Calling the C library. ctypes releases the GIL for the length of each call."""

import ctypes
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from topotip import errors
from topotip._sources import Source, c_source, c_texts
from topotip._streams import Feed
from topotip._structs import Buffer, Call, InputSource
from topotip._types import Options

library = ctypes.CDLL(str(Path(__file__).with_name("libtopotip-binding.so")))
library.topotip_version.restype = ctypes.c_char_p
library.topotip_stop_name.restype = ctypes.c_char_p
library.topotip_python_memory_limit.restype = ctypes.c_size_t
library.topotip_python_duration.restype = ctypes.c_bool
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
SECONDS_BEFORE_A_BAR = 0.2
SECONDS_TO_STOP = 0.7
LONGEST_SENTENCE = 1000

Answer = NDArray[np.uint8]
NO_ANSWER = np.empty(0, np.uint8)


class Reply(NamedTuple):
    answers: list[Answer]
    notices: list[str]


def failure(status: int, message: str) -> errors.TopotipError:
    return EXCEPTIONS.get(status, errors.TopotipError)(message)


def warn(message: str) -> None:
    """At the line of the user's that called the package."""
    package, frame, level = os.path.dirname(__file__), sys._getframe(), 1
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == package:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, errors.TopotipWarning, stacklevel=level)


def option_text(value: object) -> str:
    """As the table of options parses it."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, np.ndarray):
        return option_text(value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(option_text, value))
    return str(value)


def copy_of(buffer: Buffer) -> Answer:
    if buffer.size == 0:
        return NO_ANSWER
    answer = np.empty(buffer.size, np.uint8)
    ctypes.memmove(answer.ctypes.data, buffer.data, buffer.size)
    return answer


class Request:
    """A call of `topotip_python_<function>`. `members` are further ones of its python_call.

    It holds the sources, and whatever else is in `borrowed`, for as long as the library may read
    them.
    """

    def __init__(
        self,
        function: str,
        sources: Sequence[Source] = (),
        options: Options | None = None,
        borrowed: object = None,
        **members: Any,
    ) -> None:
        texts = []
        for name, value in (options or {}).items():
            texts += [name, option_text(value)]
        operands = (InputSource * len(sources))(*map(c_source, sources))
        self._feed = None
        if sources and sources[0].stream is not None:  # which is then the only source
            self._feed = Feed(sources[0].stream)
            operands[0].next_frame = self._feed.callback
        self._function = getattr(library, f"topotip_python_{function}")
        self._call = Call(operands, len(sources), c_texts(texts), **members)
        self._borrowed = (sources, borrowed)

    @property
    def monitor(self) -> int | None:
        """What `open_monitor` made."""
        address: int | None = self._call.monitor
        return address

    def run_here(self) -> list[Answer]:
        """For work that is soon done, and on one thread, which a new thread would slow down."""
        return self._deliver(self._run())

    def run(self, progress: bool | None = False) -> list[Answer]:
        """The work has a thread of its own, so that this one can take KeyboardInterrupt.

        OpenMP's threads end with that thread, which also leaves the process safe to fork.
        """
        self._call.tells_duration = progress is not False
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        reply: Future[Reply] = Future()
        thread = Thread(target=self._run_into, args=[reply], name="topotip")
        try:
            thread.start()
            if self._feed:
                self._feed.serve(reply, progress)
            self._wait(reply, progress)
        finally:
            library.topotip_cancel(ctypes.byref(self._call, Call.cancel.offset))
            if self._feed:
                self._feed.stop()
            if thread.is_alive():
                thread.join(SECONDS_TO_STOP)  # a LAPACK call cannot be stopped, and ends by itself
        return self._deliver(reply.result())

    def _run(self) -> Reply:
        call = self._call
        try:
            status = self._function(ctypes.byref(call))
            messages = []
            if call.messages_size > 0:
                text = ctypes.string_at(call.messages, call.messages_size - 1)
                messages = text.decode(errors="replace").split("\0")
            if status != 0:
                raise failure(status, messages[-1] if messages else "out of memory")
            return Reply([copy_of(answer) for answer in call.answers], messages)
        finally:
            library.topotip_python_free(ctypes.byref(call))

    def _run_into(self, reply: Future[Reply]) -> None:
        try:
            reply.set_result(self._run())
        except Exception as cause:
            reply.set_exception(cause)

    def _wait(self, reply: Future[Reply], progress: bool) -> None:
        if wait([reply], SECONDS_BEFORE_A_BAR).done:
            return
        done, total = ctypes.c_size_t(), ctypes.c_size_t()
        with tqdm(disable=not progress, leave=False, desc="topotip") as bar:
            while not wait([reply], 0.1).done:
                library.topotip_python_progress(*map(ctypes.byref, (self._call, done, total)))
                bar.total = total.value or None
                bar.update(done.value - bar.n)
                self._tell_duration()

    def _tell_duration(self) -> None:
        text = ctypes.create_string_buffer(LONGEST_SENTENCE)
        told = library.topotip_python_duration(
            ctypes.byref(self._call), text, ctypes.c_size_t(len(text))
        )
        if told and sys.stderr:
            tqdm.write(text.value.decode(), file=sys.stderr)

    @staticmethod
    def _deliver(reply: Reply) -> list[Answer]:
        for notice in reply.notices:
            warn(notice)
        return reply.answers
