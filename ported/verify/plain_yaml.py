"""YAML as plain, untrusted data: maps, lists, text, numbers, booleans and null, and no more.

PyYAML parses; the values are built here, because its own loaders follow YAML 1.1 (`1e-13` is text,
`no` is false), recurse on nesting, and put no bound on what aliases expand to.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import yaml

from ported.verify.call import FixtureError

MAX_DEPTH = 40
MAX_ALIASED = 2_000_000
"""How many characters all the aliases of a file may stand for."""

_WORDS: dict[str, Any] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
    **dict.fromkeys([".nan", ".NaN", ".NAN"], math.nan),
    **{
        sign + word: float(sign + "inf")
        for sign in ("", "+", "-")
        for word in (".inf", ".Inf", ".INF")
    },
}
# A leading zero, as in the label 007, makes text. So does a run of digits too long for a double.
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]{0,307})(\.[0-9]*)?|(\.[0-9]+))([eE][-+]?[0-9]+)?")
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")


@lru_cache(maxsize=4096)  # Tables repeat their values.
def _scalar(text: str) -> Any:
    if number := _NUMBER.fullmatch(text):
        return float(text) if number.lastindex else int(text)
    return _WORDS.get(text, text)


@dataclass
class _Anchor:
    value: Any
    size: int
    height: int


class _Builder:
    """Turns the parser's events into values, within the limits."""

    def __init__(self, events: Iterator[Any]) -> None:
        self.events = events
        self.anchors: dict[str, _Anchor] = {}
        self.aliased = 0
        self.deepest = 0

    def value(self, event: Any, depth: int) -> Any:
        if event.anchor is None:
            return self._content(event, depth)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        aliased, deepest, self.deepest = self.aliased, self.deepest, depth
        value = self._content(event, depth)
        size = self.end - event.start_mark.index + self.aliased - aliased
        self.anchors[event.anchor] = _Anchor(value, size, self.deepest - depth)
        self.deepest = max(deepest, self.deepest)
        return value

    def _content(self, event: Any, depth: int) -> Any:
        if event.tag is not None and event.tag not in _TEXT_TAGS:
            raise _at(event, f"the tag {event.tag} is not allowed; fixtures are plain data")
        if isinstance(event, yaml.ScalarEvent):
            self.end: int = event.end_mark.index  # type: ignore[union-attr]
            return event.value if event.style or event.tag else _scalar(event.value)
        self._reach(event, depth + 1)
        if isinstance(event, yaml.SequenceStartEvent):
            return [self.value(item, depth + 1) for item in self._members()]
        return self._mapping(depth + 1)

    def _members(self) -> Iterator[Any]:
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                self.end = event.end_mark.index  # type: ignore[union-attr]
                return
            yield event

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key in self._members():
            if not isinstance(key, yaml.ScalarEvent):
                raise _at(key, "a key must be text")
            if key.value in mapping:
                raise _at(key, f"the key {key.value!r} appears twice")
            value = self.value(next(self.events), depth)
            if key.value != "<<" or key.style:
                mapping[key.value] = value
            elif isinstance(value, dict):
                merged |= value
            else:
                raise _at(key, "<< takes one mapping")
        return merged | mapping

    def _alias(self, event: Any, depth: int) -> Any:
        anchor = self.anchors.get(event.anchor)
        if anchor is None:
            raise _at(event, f"the alias *{event.anchor} has no finished anchor before it")
        self.aliased += anchor.size
        if self.aliased > MAX_ALIASED:
            raise _at(event, f"aliases expand to over {MAX_ALIASED:,} characters; use datasets")
        self._reach(event, depth + anchor.height)
        return anchor.value

    def _reach(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise _at(event, f"nested more than {MAX_DEPTH} deep")
        self.deepest = max(self.deepest, depth)


def _at(event: Any, cause: str) -> FixtureError:
    return FixtureError(f"line {event.start_mark.line + 1}: {cause}")


def parse(content: bytes | str) -> Any:
    """Return the one document in `content`, or None if there is none."""
    events = iter(yaml.parse(content, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    builder = _Builder(events)
    try:
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        documents = [builder.value(next(events), 0) for _ in starts]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        is_lexical = isinstance(error, yaml.scanner.ScannerError)
        advice = " (look for a tab, a no-break space, or text that needs quotes)" * is_lexical
        raise FixtureError(f"line {line}: not valid YAML: {error.problem}{advice}") from None
    except (yaml.YAMLError, ValueError) as error:
        if isinstance(error, FixtureError):
            raise
        raise FixtureError(f"not YAML in UTF-8: {str(error).splitlines()[0]}") from None
    documents = [document for document in documents if document is not None]
    if len(documents) > 1:
        raise FixtureError("holds several YAML documents; a fixture is one")
    return documents[0] if documents else None


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        # PyYAML quotes what YAML 1.1 would misread; this adds what 1.2 would.
        plain = isinstance(_scalar(text), str) and not text[:1].isdigit()
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if plain else "'")


_Dumper.add_representer(str, _Dumper.represent_text)


def dump(document: Any) -> str:
    """Return YAML that reads back the same here and in any YAML 1.1 or 1.2 parser."""
    return yaml.dump(
        document,
        Dumper=_Dumper,
        sort_keys=False,
        default_flow_style=None,
        allow_unicode=True,
        width=120,
    )
