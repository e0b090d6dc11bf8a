"""Work on any `concurrent.futures` executor."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, as_completed
from typing import Any, TypeVar

from tqdm import tqdm

Outcome = TypeVar("Outcome")


def attempt(work: Callable[..., Outcome], *arguments: Any) -> Outcome | Exception:
    try:
        return work(*arguments)
    except Exception as failure:
        return failure


def outcomes(
    work: Callable[..., Outcome],
    tasks: Sequence[tuple[Any, ...]],
    executor: Any,
    progress: bool | None,
) -> Iterator[tuple[int, Outcome | Exception]]:
    """Each task's number and its result or its failure, as they come. `executor` may also be a Dask
    client, or None to work here."""
    bar = tqdm(
        total=len(tasks),
        disable=None if progress is None else not progress,
        leave=False,
        desc="topotip",
    )
    pool: Executor | None = (
        executor.get_executor(pure=False) if hasattr(executor, "get_executor") else executor
    )
    futures: dict[Future[Outcome], int] = {}
    try:
        for number, task in enumerate(tasks):
            if pool is None:
                yield number, attempt(work, *task)
                bar.update()
            elif isinstance(future := attempt(pool.submit, work, *task), Exception):
                yield number, future
            else:
                futures[future] = number
        for done in as_completed(futures):
            yield futures[done], attempt(done.result)
            bar.update()
    finally:
        bar.close()
        for waiting in futures:
            waiting.cancel()
