"""Threads for large jobs: all cores by default, a prompt Ctrl-C, and a sign of life.

A large call runs in a thread of its own while the caller's waits, since Python hears Ctrl-C only
between instructions. Its kernels poll a flag, so they stop soon after.
"""

import functools
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
Item = TypeVar("Item")
Value = TypeVar("Value")
# Below about this many operations, no step is long enough to need a thread of its own.
_LARGE = 2e8
# From this many rows on, scipy takes nearly a second over a square matrix, and is deaf to Ctrl-C.
LARGE_MATRIX = 3200
_SERVANT = """
import pickle, signal, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)
function, args = pickle.load(sys.stdin.buffer)
try:
    answer = function(*args)
except Exception as error:
    answer = error
pickle.dump(answer, sys.stdout.buffer)
"""


class _Job(threading.local):
    stop = np.zeros(1, np.int8)
    alone = False  # whether other work already fills the cores
    watched = False


job = _Job()
_limiting = threading.Lock()


@functools.cache
def _machine() -> tuple[int, Any]:
    """The number of cores, and the controls of the linear algebra's own threads."""
    from joblib import cpu_count
    from threadpoolctl import ThreadpoolController

    return cpu_count(), ThreadpoolController().select(user_api="blas")


def cores() -> int:
    """How many threads to use. OMP_NUM_THREADS limits them, as it does numpy's."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return 1 if job.alone else max(int(limit), 1) if limit.isdigit() else _machine()[0]


@contextmanager
def own_threads(wanted: bool = True) -> Iterator[None]:
    """Keep numpy's linear algebra to one thread, since its idle ones spin on the cores that ours need."""
    # The limit holds for the whole process, so only the first to ask sets it and lifts it.
    if not (wanted and _limiting.acquire(blocking=False)):
        yield
        return
    try:
        with _machine()[1].limit(limits=1):
            yield
    finally:
        _limiting.release()


@contextmanager
def one_thread() -> Iterator[None]:
    """For work that is itself one of several running side by side."""
    before, job.alone = job.alone, True
    try:
        yield
    finally:
        job.alone = before


def each(function: Callable[[Item], Value], items: Sequence[Item], *, large: bool) -> list[Value]:
    """The function of every item, in order, on all cores if the work is `large`."""
    count = min(cores(), len(items)) if large and len(items) > 1 else 1
    if count < 2:
        return [function(item) for item in items]
    state = {"stop": job.stop, "alone": True, "watched": True}
    with own_threads(), ThreadPoolExecutor(count, "", lambda: vars(job).update(state)) as pool:
        return list(pool.map(function, items))


def apart(function: Callable[..., Value], *args: Any, large: bool) -> Value:
    """Call compiled code that lets no other thread run: if `large`, in a process that Ctrl-C can end."""
    if not (large and job.watched):
        return function(*args)
    with tempfile.TemporaryFile() as request:
        pickle.dump((function, args), request)
        request.seek(0)
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-c", _SERVANT]
        with subprocess.Popen(
            command, stdin=request, stdout=subprocess.PIPE, env=environment
        ) as child:
            while not job.stop[0]:
                with suppress(subprocess.TimeoutExpired):
                    answer = child.communicate(timeout=0.1)[0]
                    if child.returncode:
                        raise MemoryError(
                            "The solver's process died, probably for want of memory. Use fewer assets."
                        )
                    if isinstance(value := pickle.loads(answer), Exception):
                        raise value
                    return value
            child.kill()
    raise KeyboardInterrupt


def interruptible(function: Callable[P, Value]) -> Callable[P, Value]:
    """Let Ctrl-C end a call at once, and show that it is alive, if its first table is large."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> Value:
        shapes = (getattr(value, "shape", ()) for value in (*args, *kwargs.values()))
        shape: Any = next((shape for shape in shapes if len(shape) == 2), (0, 0))
        small = shape[1] ** 2 * max(shape) < _LARGE
        if small or job.watched or threading.current_thread() is not threading.main_thread():
            return function(*args, **kwargs)
        future: Future[Value] = Future()
        state = {"stop": np.zeros(1, np.int8), "alone": job.alone, "watched": True}

        def work() -> None:
            vars(job).update(state)
            try:
                future.set_result(function(*args, **kwargs))
            except BaseException as error:
                future.set_exception(error)

        try:
            threading.Thread(target=work, daemon=True).start()
            _watch(future, function.__name__)
        finally:
            state["stop"][0] = 1  # type: ignore[index]
        return future.result()

    return call


def _watch(future: Future[Any], name: str) -> None:
    # Short waits, because Windows delivers no Ctrl-C during one.
    if any(wait([future], 0.25).done for _ in range(8)):
        return
    from tqdm import tqdm

    with tqdm(
        desc=name, bar_format="{desc}: working, {elapsed}", leave=False, file=sys.stdout
    ) as bar:
        while not wait([future], 0.25).done:
            bar.update()
