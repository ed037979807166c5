"""Finding an interpreter, starting it on a driver, and ending it."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ported._base.errors import InputError

_IS_WINDOWS = sys.platform == "win32"


class MissingOriginal(InputError):
    """A runtime or a package is not there. The message says what to do."""


@dataclass(frozen=True)
class Settings:
    """Where the originals are. What is None is read from PORTED_<NAME>, or looked for."""

    octave: str | None = None
    matlab: str | None = None
    rscript: str | None = None
    irootlab: str | None = None
    vlfeat: str | None = None
    timeout: float = 120
    """Seconds for one case."""

    def get(self, name: str) -> str | None:
        value = getattr(self, name) or os.environ.get(f"PORTED_{name.upper()}")
        return os.path.expanduser(value) if value else None


def driver_command(language: str, settings: Settings) -> list[str]:
    """Return the command that runs the driver in the folder PORTED_WORK.

    It goes there itself, since a startup.m or an .Rprofile may have changed folder.
    """
    if language == "r":
        program = _program("rscript", ["Rscript"], "R (on Debian, r-base-core)", settings)
        return [program, "ported_driver.R"]
    code = "cd(getenv('PORTED_WORK')); ported_driver"
    only_matlab = shutil.which("matlab") and not shutil.which(settings.get("octave") or "octave")
    if not settings.octave and (settings.get("matlab") or only_matlab):
        stay = ["-wait"] if _IS_WINDOWS else []  # Otherwise the launcher returns at once.
        return [_program("matlab", ["matlab"], "MATLAB", settings), *stay, "-batch", code]
    program = _program("octave", ["octave-cli", "octave"], "GNU Octave or MATLAB", settings)
    return [program, "--norc", "--quiet", "--no-history", "--eval", code]


def _program(setting: str, usual: list[str], runtime: str, settings: Settings) -> str:
    names = [chosen] if (chosen := settings.get(setting)) else usual
    for found in filter(None, map(shutil.which, names)):
        return os.path.abspath(found)
    raise MissingOriginal(
        f"cannot find the program {names[-1]}: install {runtime}, "
        f"or give its path with --{setting} or PORTED_{setting.upper()}"
    )


@contextmanager
def running(command: list[str], folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """Start a command in a folder, with its errors in the file `log`, and end it afterwards."""
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"PORTED_WORK": str(folder), "TMPDIR": str(folder), "LANGUAGE": "en"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        if process.returncode is None:
            with suppress(OSError):
                _end_tree(process.pid)
        process.kill()
        process.wait()


def _end_tree(process_id: int) -> None:
    """End a process with all that it started, since Rscript and matlab only launch the real one."""
    if _IS_WINDOWS:
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process_id)], capture_output=True)
    else:
        os.killpg(process_id, signal.SIGKILL)
