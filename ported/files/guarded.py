"""Running a binary file's reader in a process of its own.

The libraries that parse MAT, HDF5 and Excel files trust the sizes that a file declares, so damage
can make them crash, spin or ask for all memory. Here that ends the child alone.
"""

import os
import pickle
import signal
import subprocess
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from ported._base.errors import InputError

Result = TypeVar("Result")

BASE_SECONDS = 15
SECONDS_PER_MEGABYTE = 20
BASE_BYTES = 2 << 30
BYTES_PER_BYTE = 1000

# A fork starts in milliseconds, but only Linux's system libraries allow it.
_FORK = sys.platform == "linux"


def guarded(kind: str, size: int, read: Callable[..., Result], *arguments: Any) -> Result:
    """Return `read(*arguments)` for a file of `size` bytes, or raise `InputError`."""
    seconds = BASE_SECONDS + SECONDS_PER_MEGABYTE * size // 1_000_000
    if _FORK:
        reply = _forked(seconds, BASE_BYTES + BYTES_PER_BYTE * size, read, arguments)
    else:
        reply = _spawned(seconds, read, arguments)
    value: Any
    outcome, value = pickle.loads(reply) if reply else ("failed", "its reader crashed or stalled")
    if outcome == "read":
        return value
    raise InputError(value if outcome == "refused" else f"damaged or unsupported {kind}: {value}")


def _reply(read: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    warnings.simplefilter("ignore")
    try:
        return pickle.dumps(("read", read(*arguments)), pickle.HIGHEST_PROTOCOL)
    except InputError as error:
        return pickle.dumps(("refused", str(error)))
    except Exception as error:
        return pickle.dumps(("failed", " ".join(str(error).split())[:200] or type(error).__name__))


def _forked(
    seconds: int, memory: int, read: Callable[..., Any], arguments: tuple[Any, ...]
) -> bytes:
    receiver, sender = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child == 0:
        try:
            os.close(receiver)
            _confine(seconds, memory)
            with open(sender, "wb") as stream:
                reply = _reply(read, arguments)
                stream.write(len(reply).to_bytes(8))
                stream.write(reply)
        finally:
            os._exit(0)
    os.close(sender)
    try:
        with open(receiver, "rb") as stream:
            length = int.from_bytes(stream.read(8))
            reply = stream.read(length)
        return reply if len(reply) == length else b""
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


def _spawned(seconds: int, read: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((read, arguments)),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            capture_output=True,
            timeout=4 * seconds,
        )
    except subprocess.TimeoutExpired:
        return b""
    return b"" if done.returncode else done.stdout


if __name__ == "__main__":
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    output.write(_reply(*pickle.load(sys.stdin.buffer)))
