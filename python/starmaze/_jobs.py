"""Runs a call of the engine on a thread of its own, while this one shows progress and heeds Ctrl-C."""

from __future__ import annotations

import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, Any, TypeVar

from starmaze._engine import Job

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")

LOOK_EVERY_SECONDS = 0.1
BAR_AFTER_SECONDS = 0.5
# A call that takes longer to stop, as when a driver is compiling, ends in the background.
GRACE_SECONDS = 1.5


def run(call: Callable[[Job], T], progress: bool | None = False, unit: str = "keys") -> T:
    """With `progress=None` there is a bar only in a terminal or a notebook."""
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    job, future = Job(), Future[T]()

    def work() -> None:
        try:
            future.set_result(call(job))
        except BaseException as error:  # noqa: BLE001 (the caller's thread raises it)
            future.set_exception(error)

    # An executor would refuse a thread that goes on after the main one has ended.
    threading.Thread(target=work, name="starmaze", daemon=False).start()
    try:
        _follow(future, job, progress, unit)
    except BaseException:
        job.stop()
        wait([future], GRACE_SECONDS)
        while job.is_saving() and not wait([future], LOOK_EVERY_SECONDS).done:
            pass
        raise
    return future.result()


def _follow(future: Future[Any], job: Job, has_bar: bool, unit: str) -> None:
    bar: tqdm[Any] | None = None
    started, is_done = time.monotonic(), False
    try:
        while not is_done:
            is_done = bool(wait([future], LOOK_EVERY_SECONDS).done)
            for notice in job.take_notices():
                warnings.warn(notice, stacklevel=4)
            done, total = job.progress()
            if bar is not None:
                bar.total = total
                bar.update(done - bar.n)
            elif has_bar and total and time.monotonic() - started > BAR_AFTER_SECONDS:
                from tqdm import tqdm

                bar = tqdm(initial=done, total=total, unit=f" {unit}", unit_scale=True, leave=False)
    finally:
        if bar is not None:
            bar.close()
