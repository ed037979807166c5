"""Running a binary file's reader in a process of its own.

The compiled libraries that parse MAT, HDF5, SPSS and Excel files trust the sizes that a file
declares, so damage can make them crash, spin or ask for all memory. Here that ends the child alone.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar

from ported._base.errors import InputError

Result = TypeVar("Result")

BASE_SECONDS = 15
SECONDS_PER_MEGABYTE = 20
BASE_BYTES = 2 << 30
BYTES_PER_BYTE = 1000

# A fork starts in milliseconds, but only Linux's system libraries allow it.
_FORK = sys.platform == "linux"


def guarded(kind: str, size: int, read: Callable[..., Result], *arguments: Any) -> Result:
    """Return `read(*arguments)` for a file of `size` bytes, or raise `InputError`.

    Without fork, the arguments are pickled, and the child has to import the module of `read`.
    """
    seconds = BASE_SECONDS + SECONDS_PER_MEGABYTE * size // 1_000_000
    try:
        # A child forked by another thread could wait for a lock that the main one held.
        if _FORK and threading.current_thread() is threading.main_thread():
            reply = _forked(seconds, BASE_BYTES + BYTES_PER_BYTE * size, kind, read, arguments)
        else:
            reply = _spawned(seconds, kind, read, arguments)
    except (EOFError, pickle.UnpicklingError, BrokenPipeError):
        raise InputError(f"damaged or unsupported {kind}: its reader crashed or stalled") from None
    if isinstance(reply, InputError):
        raise reply
    return reply


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    """Turn whatever a library raises over a file into an `InputError`, and mute its warnings."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"damaged or unsupported {kind}: {cause}") from None


def _answer(stream: IO[bytes], kind: str, read: Callable[..., Any], arguments: Any) -> None:
    try:
        with refusing_damage(kind):
            reply = read(*arguments)
    except InputError as error:
        reply = error
    # Arrays go straight from their memory into the pipe.
    buffers: list[pickle.PickleBuffer] = []
    outline = pickle.dumps(reply, protocol=5, buffer_callback=buffers.append)
    pickle.dump((outline, [each.raw().nbytes for each in buffers]), stream)
    stream.writelines(each.raw() for each in buffers)
    stream.flush()


def _reply(stream: Any) -> Any:
    import numpy as np

    outline, sizes = pickle.load(stream)
    buffers = [np.empty(size, np.uint8) for size in sizes]
    if list(map(stream.readinto, buffers)) != sizes:
        raise EOFError
    return pickle.loads(outline, buffers=[each.data for each in buffers])


def _forked(seconds: int, memory: int, *request: Any) -> Any:
    import fcntl

    receiver, sender = os.pipe()
    with suppress(OSError):
        fcntl.fcntl(sender, fcntl.F_SETPIPE_SZ, 1 << 20)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child == 0:
        try:
            os.close(receiver)
            _confine(seconds, memory)
            with open(sender, "wb") as stream:
                _answer(stream, *request)
        finally:
            os._exit(0)
    os.close(sender)
    try:
        with open(receiver, "rb") as stream:
            return _reply(stream)
    finally:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _confine(seconds: int, memory: int) -> None:
    import faulthandler
    import resource

    faulthandler.disable()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    # Processor time is the fair limit on a busy machine; the alarm ends a deadlock.
    for timer, number, limit in [
        (signal.ITIMER_PROF, signal.SIGPROF, seconds),
        (signal.ITIMER_REAL, signal.SIGALRM, 10 * seconds),
    ]:
        signal.signal(number, signal.SIG_DFL)
        signal.setitimer(timer, limit)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A tighter limit may be in force already.
    with suppress(OSError, ValueError), open("/proc/self/statm") as usage:
        most = int(usage.read().split()[0]) * resource.getpagesize() + memory
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


# Starting Python takes far longer than most reads, so a worker that answered is kept.
_idle_workers: list[Any] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle_workers.clear)


def _spawned(seconds: int, *request: Any) -> Any:
    worker = _worker()
    timer = threading.Timer(4 * seconds, worker.kill)
    timer.start()
    try:
        pickle.dump(request, worker.stdin)
        worker.stdin.flush()
        reply = _reply(worker.stdout)
    except BaseException:
        _dismiss(worker)
        raise
    finally:
        timer.cancel()
    _idle_workers.append(worker)
    return reply


def _worker() -> Any:
    with suppress(IndexError):
        while (worker := _idle_workers.pop()).poll() is not None:
            _dismiss(worker)
        return worker
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=sys.prefix,  # Windows cannot remove a folder that a process is in.
        env=os.environ
        | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, filter(None, sys.path)))},
    )


def _dismiss(worker: Any) -> None:
    with suppress(OSError), worker:
        worker.kill()


@atexit.register
def _dismiss_idle_workers() -> None:
    while _idle_workers:
        _dismiss(_idle_workers.pop())


if __name__ == "__main__":
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError):  # The parent has ended.
        while True:
            _answer(output, *pickle.load(sys.stdin.buffer))
