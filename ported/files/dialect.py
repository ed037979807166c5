"""How a text file separates and quotes its cells, and rewriting what pandas would misread."""

import codecs
import re

from ported.files.cells import QUOTED_NA
from ported.files.layout import Row, commonest
from ported.files.options import SEPARATORS, Options
from ported.files.source import Source
from ported.model.text_values import is_number

SAMPLE_BYTES = 50_000

_QUOTED = r'"[^"]*"'


def find_separator(sample: str, options: Options) -> str:
    """Choose the separator that splits most lines alike, and then into the most numbers."""
    if declared := re.match(r'"?sep=([\t;,|])', sample):
        return declared[1]
    lines = [line for line in re.sub(_QUOTED, '"', sample).split("\n") if line.strip()][:50]
    if options.trained and options.trained.is_one_column(lines):
        return ";"
    # One column, with decimal commas.
    numbers = all(is_number(line.strip()) for line in lines[1:])
    if numbers and any("," in line for line in lines[1:]) and not re.search("[, ]", lines[0]):
        return ";"
    scores: dict[str, int] = {}
    cells: dict[str, Row] = {}
    for separator in SEPARATORS:
        rows = [line.split(separator if separator != " " else None) for line in lines]
        width = commonest(len(row) for row in rows if len(row) > 1)
        fitting = [row for row in rows if len(row) == width]
        if not fitting or (rows[-1] not in fitting and 2 * len(fitting) < len(rows)):
            continue
        short_heading = len(rows[0]) == width - 1 and (width > 2 or rows[0] == ['"'])
        cells[separator] = [cell for row in fitting for cell in row[:50]]
        if separator == " ":
            # Spaces also occur inside labels, and beside real separators.
            split_badly = sum(bool(re.search(r";|,(?!\d[-+eE\d]*$)", c)) for c in cells[" "])
            plain_words = width == 2 and len(rows[0]) == 1 and not short_heading
            if "\t" in scores or split_badly >= len(fitting) or plain_words:
                continue
        scores[separator] = len(fitting) + short_heading
    best = [each for each, score in scores.items() if score == max(scores.values())] or [","]
    if len(best) == 1:
        return best[0]
    return max(best, key=lambda each: sum(map(len, filter(is_number, map(str.strip, cells[each])))))


def regular(source: Source) -> Source:
    """End every line with a line feed, and mark each "NA" that its quotes make a label."""
    content = source.content
    if source.has(b"\r") and _has_bare_return(source):
        pattern = rf"({_QUOTED})|\r\n?".encode()
        content = re.sub(pattern, lambda match: match[1] or b"\n", content)
    # Where even numbers are in quotes, quotes say nothing about NA.
    quoted_na = source.has(b'"', b"N", b'"NA"')
    if quoted_na and not re.search(rb'"-?\d+[.,]\d+"', content[:SAMPLE_BYTES]):
        content = re.sub(rb'(?<!")"NA"(?!")', QUOTED_NA.encode(), content)
    return source if content is source.content else Source(content, None, source.guesses)


def with_double_quotes(source: Source, separator: str) -> Source:
    """Rewrite cells in single quotes. An apostrophe elsewhere is a letter like any other."""
    if not source.has(b"'"):
        return source
    edge, padding = ("\\s", "") if separator == " " else (f"{separator}\r\n", " *")
    closed = rf"""((?:[^'"\\\n]|''|\\.)*+)'{padding}(?![^{edge}])"""
    cell = rf"(?<![^{edge}]){padding}'{closed}"

    def rewritten(match: re.Match[bytes]) -> bytes:
        return match[1] or b'"' + re.sub(rb"['\\]'", b"'", match[2]) + b'"'

    text = source.content[:].removeprefix(codecs.BOM_UTF8)
    # A pattern that starts with the quote is searched for far more quickly.
    if not re.search(rf"'(?<![^{edge} ]'){closed}".encode(), text):
        return source
    return Source(re.sub(f"({_QUOTED})|{cell}".encode(), rewritten, text), None, source.guesses)


def with_spaces(line: str) -> str:
    """Return a line whose cells any white space separates, with spaces alone between them."""
    return re.sub(rf"({_QUOTED})|\t", lambda match: match[1] or " ", line).strip()


def _has_bare_return(source: Source) -> bool:
    pairs = source.blocks(overlap=1)
    return source.content[-1:] == b"\r" or any(
        ((b[:-1] == 13) & (b[1:] != 10)).any() for b in pairs
    )
