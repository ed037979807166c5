"""Turning cases that have only `args` into a fixture, by running the originals."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ported._base.errors import InputError
from ported.files.atomic import write_whole
from ported.verify import plain_yaml
from ported.verify.call import Answer, FixtureCall, FixtureError, refused
from ported.verify.fixtures import Case, cases_of, read_fixture
from ported.verify.interpreters import Reply, Settings, ask, original_of
from ported.verify.runner import run_port

_PROVENANCE = (
    "system",
    "version",
    "commit",
    "runtime",
    "platform",
    "date",
    "changes",
    "lost",
    "stand_ins",
)


@dataclass(frozen=True)
class Recording:
    """What `record` did."""

    count: int
    lost: dict[str, str]
    """Why each case that is not in the output could not be recorded."""


def record(
    cases_path: str | os.PathLike[str],
    output: str | os.PathLike[str],
    settings: Settings | None = None,
) -> Recording:
    """Run the originals on a file's cases, and write a fixture with their answers."""
    document = read_fixture(cases_path)
    if not all("call" in entry for entry in document["cases"]):
        raise InputError(
            f"each case of {cases_path} needs a `call`; ported compare records a function of yours"
        )
    cases = cases_of(document, str(cases_path))
    for case in cases:
        _check_form(case)
    check_writable(output)
    replies = ask([(case.call, case.args) for case in cases], settings or Settings())

    pairs = list(zip(document["cases"], replies, strict=True))
    entries = [answered(*pair) for pair in pairs if not is_lost(*pair)]
    lost = {str(e["name"]): reply.answer["crashes"] for e, reply in pairs if is_lost(e, reply)}
    if not entries or (lost and os.path.exists(output) and os.path.samefile(cases_path, output)):
        name, cause = next(iter(lost.items()))
        raise InputError(f"nothing was written, as case {name!r} could not be recorded: {cause}")
    source = sourced(document, replies, lost)
    version = max(document["version"], *(version_for(case.call) for case in cases))
    write_fixture(output, document | {"version": version, "source": source, "cases": entries})
    return Recording(len(entries), lost)


def check_writable(output: str | os.PathLike[str]) -> None:
    """Before any work, refuse an output that has no folder."""
    if not os.path.isdir(os.path.dirname(os.path.abspath(output))) or os.path.isdir(output):
        raise InputError(f"cannot write {output}: give a file in a folder that exists")


def version_for(call: FixtureCall) -> int:
    """Return the format version in which a call's original answers."""
    return 1 if original_of(call).is_bundled else 2


def sourced(document: dict[str, Any], replies: Sequence[Reply], lost: dict[str, str]) -> Answer:
    """Return the `source` of a new recording, keeping the document's credits."""
    credits = {k: v for k, v in document.get("source", {}).items() if k not in _PROVENANCE}
    return provenance(replies) | credits | ({"lost": lost} if lost else {})


def _check_form(case: Case) -> None:
    """Refuse malformed arguments, which would otherwise be recorded as the original's error."""
    try:
        run_port(case.call, case.args)
    except FixtureError as error:
        raise FixtureError(f"{case.file}: case {case.name!r}: {error}") from None
    except Exception:  # Whatever else the port makes of them is for `ported verify` to judge.
        return


def is_lost(entry: dict[str, Any], reply: Reply) -> bool:
    """Tell whether the original left a case with nothing to expect."""
    return "crashes" in reply.answer and "departure" not in entry


def answered(entry: dict[str, Any], reply: Reply) -> dict[str, Any]:
    """Return a case of a fixture file, with the original's answer as what it expects."""
    if "departure" in entry:  # Its `expect` is the right value, which the original lacks.
        return entry | {"original": reply.answer}
    kept = {key: value for key, value in entry.items() if key not in ("expect", "raises")}
    ending: Answer = {"expect": reply.answer}
    if refused(reply.answer):
        ending = {"raises": reply.answer.get("raises") or reply.answer.get("crashes", "")}
    if "call" in entry:
        # With `cost_bound`, a case asks for less than the labels that have just been recorded.
        args = {name: value for name, value in entry["args"].items() if name != "cost_bound"}
        kept["args"] = args | reply.added_args
    return kept | ending


def provenance(replies: Sequence[Reply]) -> dict[str, Any]:
    """Return a `source`. Where several systems answered, each value lists them in one order."""
    sources = list({tuple(reply.source.items()): reply.source for reply in replies}.values())
    keys = dict.fromkeys(key for source in sources for key in source)
    values = {key: [source[key] for source in sources if key in source] for key in keys}
    return {
        key: each[0] if len(set(each)) == 1 else "; ".join(each) for key, each in values.items()
    }


def write_fixture(path: str | os.PathLike[str], document: dict[str, Any]) -> None:
    """Write a fixture file, whole or not at all."""
    keys = ("version", "language", "source", "tolerance", "datasets", "cases")
    write_whole(path, plain_yaml.dump({key: document[key] for key in keys if document.get(key)}))
