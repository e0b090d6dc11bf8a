"""Handing a stream's frames to the library's thread.

The caller's thread reads them, so that its objects stay with it, and an exception or an interrupt
in the reading is raised there as itself.
"""

import ctypes
from concurrent.futures import Future
from contextlib import closing
from queue import SimpleQueue
from typing import Any, NamedTuple

from tqdm import tqdm

from topotip._sources import Stream, c_table
from topotip._structs import FrameStream


class Delivery(NamedTuple):
    ok: bool
    address: int | None = None  # of a typed_table; None after the last
    borrowed: object = None  # what that points into


class Feed:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._wanted: SimpleQueue[bool] = SimpleQueue()
        self._given: SimpleQueue[Delivery] = SimpleQueue()
        self.callback = FrameStream(self._next_frame)

    def _next_frame(self, _context: object, frame: Any) -> bool:
        """On the library's thread."""
        self._wanted.put(True)
        self._in_use = self._given.get()
        frame[0] = self._in_use.address
        return self._in_use.ok

    def serve(self, reply: Future[Any], progress: bool) -> None:
        """Reads a frame ahead of the library, until the frames end or the library has failed."""
        reply.add_done_callback(lambda _: self._wanted.put(False))
        bar = tqdm(total=self._stream.length, disable=not progress, leave=False, desc="reading")
        with bar, closing(self._stream.frames()) as tables:
            for table in tables:
                packed = c_table(table)
                if not self._wanted.get():
                    return
                self._given.put(Delivery(True, ctypes.addressof(packed), (packed, table)))
                bar.update()
        self._given.put(Delivery(True))

    def stop(self) -> None:
        """Fails the library's call, if that still waits for a frame."""
        self._given.put(Delivery(False))
