"""Several pieces of work take short turns, so that a change in the machine's rate affects them all alike."""

import multiprocessing
import os
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

import psutil


class Side(NamedTuple):
    # Loads what the work needs, which is not timed, and gives the work.
    prepared: Callable[[], AbstractContextManager[Callable[[], Any]]]
    # Best in proportion to the work, so that all sides end at about the same time.
    seconds_a_turn: float


class Done(NamedTuple):
    result: Any
    cpu_seconds: float


def _work(side: Side, pipe: Connection) -> None:
    with side.prepared() as work:
        pipe.send("ready")
        pipe.recv()
        started = time.process_time()
        result = work()
        pipe.send(Done(result, time.process_time() - started))


def _received(process: BaseProcess, pipe: Connection) -> Any:
    try:
        return pipe.recv()
    except EOFError:
        process.join()
        raise RuntimeError(f"One side ended early, with the exit code {process.exitcode}.") from None


def in_turns(sides: Sequence[Side]) -> list[Done]:
    """Each side has one thread in a process of its own, which is suspended outside its turns."""
    os.environ |= {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "TQDM_DISABLE": "1"}
    context, running, done = multiprocessing.get_context("spawn"), {}, {}
    with ExitStack() as started:
        for index, side in enumerate(sides):
            pipe, its_end = context.Pipe()
            process = context.Process(target=_work, args=(side, its_end))
            process.start()
            started.callback(process.kill)
            its_end.close()
            _received(process, pipe)
            running[index] = process, pipe
            psutil.Process(process.pid).suspend()
            pipe.send("go")
        while running:
            for index, (process, pipe) in list(running.items()):
                psutil.Process(process.pid).resume()
                if pipe.poll(sides[index].seconds_a_turn):
                    done[index] = _received(process, pipe)
                    process.join()
                    del running[index]
                else:
                    psutil.Process(process.pid).suspend()
    return [done[index] for index in range(len(sides))]
