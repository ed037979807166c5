"""Running the originals: one interpreter process, and plain files in a temporary folder.

We write `0.request` (what to load, and the first and last request) and `1.request` onwards. For
each, the driver writes `N.answer` and then an empty `N.done`. Doubles stay exact: a request is
binary, and an answer has 17 digits, which C prints and Python reads correctly rounded.
"""

import inspect
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ported._base.bundled import BUNDLED
from ported._base.errors import InputError
from ported._base.progress import progress_bar
from ported.verify import plain_yaml
from ported.verify.call import Answer, Args, FixtureCall, Original
from ported.verify.functions import Port
from ported.verify.notation import fields_of
from ported.verify.processes import MissingOriginal, Settings, driver_command, running
from ported.verify.requests import encode
from ported.verify.typed import typed_list

DRIVERS = BUNDLED / "drivers"
_STARTUP_SECONDS = 300

# IRootLab reports errors through two functions that Octave lacks.
_OCTAVE_STAND_INS = {
    "MException.m": "function e = MException(id, varargin)\n"
    "e = struct('identifier', id, 'message', sprintf(varargin{:}));\n",
    "throw.m": "function throw(e)\nerror(e);\n",
}
_ADVICE = {
    "IRootLab": "give the folder of your IRootLab with --irootlab or PORTED_IROOTLAB",
    "VLFeat": "install Debian's octave-vlfeat, or give its folder with --vlfeat or PORTED_VLFEAT",
    "matlab": "it must be a valid function file, or a function on the path",
    "r": "check the name and install the package, or choose another R with --rscript",
}


@dataclass(frozen=True)
class Reply:
    """An original's answer to one request."""

    answer: Answer
    added_args: Args
    source: dict[str, str]
    is_unusable: bool = False
    """The call could not be made, or its results cannot cross. `crashes` says why."""


def ask(requests: Sequence[tuple[FixtureCall, Args]], settings: Settings) -> list[Reply]:
    """Run each call's original. A crash or a hang gives `crashes`, and a fresh interpreter."""
    by_language: dict[str, list[int]] = {}
    for position, (call, _) in enumerate(requests):
        by_language.setdefault(original_of(call).language, []).append(position)
    commands = {language: driver_command(language, settings) for language in by_language}
    replies: dict[int, Reply] = {}
    with progress_bar("Running the originals") as report:
        for language, positions in by_language.items():
            # Windows may still hold a file there, which must not cost the answers.
            with TemporaryDirectory(prefix="ported-", ignore_cleanup_errors=True) as folder:
                batch = _Batch(Path(folder), commands[language], settings)
                found = batch.replies([requests[position] for position in positions])
                for position, reply in zip(positions, found, strict=True):
                    replies[position] = reply
                    report(len(replies) / len(requests))
    return [replies[position] for position in range(len(requests))]


def original_of(call: FixtureCall) -> Original:
    if call.original is None:
        raise InputError(f"the call {call.name} names no original to run")
    return call.original


class _Batch:
    """The requests for one interpreter."""

    def __init__(self, folder: Path, command: list[str], settings: Settings) -> None:
        self.folder, self.command, self.settings = folder, command, settings
        for driver in DRIVERS.glob("ported_*"):
            shutil.copy(driver, folder)
        if "--norc" in command:
            for name, text in _OCTAVE_STAND_INS.items():
                (folder / name).write_text(text)

    def replies(self, requests: list[tuple[FixtureCall, Args]]) -> Iterator[Reply]:
        originals: list[Original] = []
        for number, (call, args) in enumerate(requests, 1):
            if original_of(call) not in originals:
                originals.append(original_of(call))
            self._write(number, _request(call, args, originals.index(original_of(call)) + 1))
        setup = {"originals": [self._whereabouts(each) for each in originals]}
        number = 1
        while (first := number) <= len(requests):
            self._write(0, setup | {"first": first, "last": len(requests)})
            with running(self.command, self.folder) as process:
                sources = self._greeting(process, originals)
                for call, args in requests[first - 1 :]:
                    entry = self._wait(process, number, self.settings.timeout)
                    # An earlier case may have damaged the process, so a crash gets a second try.
                    if "died" in entry and number > first:
                        break
                    original = original_of(call)
                    source = sources[originals.index(original)]
                    answer = _answer(original, args, entry)
                    yield Reply(answer, entry.get("args") or {}, source, "unusable" in entry)
                    number += 1
                    if "died" in entry or "hung" in entry:
                        break

    def _whereabouts(self, original: Original) -> Args:
        file = Path(original.file).resolve() if original.file else None
        if file and not file.is_file():
            raise MissingOriginal(f"cannot find {file}, which defines {original.function}")
        toolbox = None
        if original.package in ("IRootLab", "VLFeat") and (
            given := self.settings.get(original.package.lower())
        ):
            toolbox = Path(given).resolve()
            if not toolbox.is_dir():
                raise MissingOriginal(f"{given} is not a folder: {_ADVICE[original.package]}")
            toolbox = toolbox / "m" if (toolbox / "m" / "classes").is_dir() else toolbox
        return {
            "name": original.function,
            "package": original.package,
            "file": file and str(file),
            "folder": file and str(file.parent),
            "toolbox": toolbox and str(toolbox),
        }

    def _write(self, number: int, request: Args) -> None:
        (self.folder / f"{number}.request").write_bytes(encode(request))
        (self.folder / f"{number}.done").unlink(missing_ok=True)

    def _greeting(self, process: subprocess.Popen[bytes], originals: list[Original]) -> list[Any]:
        entry = self._wait(process, 0, max(_STARTUP_SECONDS, self.settings.timeout))
        for original in originals:
            if original.function == entry.get("missing"):
                advice = _ADVICE.get(original.package or "", _ADVICE[original.language])
                if original.language == "r" and not original.package:
                    advice = "name a function that it defines, as FILE.R:NAME or PACKAGE::NAME"
                cause = " ".join(entry["cause"].split())
                what = original.file or original.package or original.function
                raise MissingOriginal(f"cannot load {what} ({cause}): {advice}")
        if "sources" not in entry:
            log = (self.folder / "log").read_text(errors="replace")[-300:].strip()
            raise MissingOriginal(f"{self.command[0]} did not start: {log or _failure(entry)}")
        for original, source in zip(originals, entry["sources"], strict=True):
            if original.stand_ins and "Octave" in source["runtime"]:
                source["stand_ins"] = original.stand_ins
        return entry["sources"]

    def _wait(self, process: subprocess.Popen[bytes], number: int, seconds: float) -> Answer:
        deadline = time.monotonic() + seconds
        while True:
            status = process.poll()
            if (self.folder / f"{number}.done").exists():
                text = (self.folder / f"{number}.answer").read_text("utf-8", "replace")
                try:
                    return plain_yaml.parse(text)
                except InputError as error:
                    return {"unusable": f"its answer cannot be read: {error}"}
            if status is not None:
                how = f"was killed by signal {-status}" if status < 0 else f"ended ({status})"
                return {"died": f"the interpreter {how}"}
            if time.monotonic() > deadline:
                return {"hung": f"no answer within the time limit of {seconds:g} s"}
            time.sleep(0.005)


def _request(call: FixtureCall, args: Args, position: int) -> Args:
    original = original_of(call)
    request = {
        "original": position,
        "name": original.function,
        "built_in": original.built_in,
        "outputs": list(original.outputs),
        "typed": not (original.is_bundled or original.reshape),
    }
    if isinstance(call.run, Port):
        order = call.run.in_order(args)
        values = fields_of({key: args[key] for key in order or args}, "")
        arguments = {"values": typed_list(values.values()), "keys": list(values)}
        return request | arguments | {"in_order": order is not None}
    if original.built_in:
        args = {name: value for name, value in args.items() if value is not None}
    elif original.language == "matlab":
        bound = inspect.signature(call.run).bind(**args)
        bound.apply_defaults()  # So that a later argument keeps its position.
        args = {f"arg{i}": value for i, value in enumerate([*bound.args, *bound.kwargs.values()])}
    return request | {"args": args}


def _failure(entry: Answer) -> str | None:
    return entry.get("died") or entry.get("hung") or entry.get("unusable")


def _answer(original: Original, args: Args, entry: Answer) -> Answer:
    if "raises" in entry:
        return {"raises": entry["raises"].strip()}
    results = entry.get("expect")
    if not results or not isinstance(results, dict):
        return {"crashes": _failure(entry) or "it returned no named results; set `outputs`"}
    return original.reshape(args, results) if original.reshape else results
