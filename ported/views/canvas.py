"""Text, rectangles and lines in points from the top left, as a figure or straight as SVG."""

import warnings
from html import escape
from typing import Any, NamedTuple

import numpy as np

from ported._base.figures import Picture, literal_text

# isort: split
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

LINE_HEIGHT = 12.5
INK, FAINT = "#111111", "#505050"

_FONT, _MARGIN, _RULE = 10, 14, "#909090"


class Outline(NamedTuple):
    colour: str = _RULE
    width: float = 0.8
    is_dashed: bool = False


class _Text(NamedTuple):
    x: float
    baseline: float
    text: str
    colour: str


class _Rectangle(NamedTuple):
    corners: list[tuple[float, float]]
    fill: str
    outline: Outline


class Canvas:
    """It takes the size of what is put on it. `texts` tell which fonts are needed."""

    def __init__(self, texts: list[str]) -> None:
        self._style = literal_text(texts)
        self._font = FontProperties(family=self._style["family"], size=_FONT)
        self._letter_widths: dict[str, float] = {}
        self._texts: list[_Text] = []
        self._rectangles: list[_Rectangle] = []
        self._corner = np.zeros(2)
        self.lines: list[list[tuple[float, float]]] = []

    def width(self, lines: list[str]) -> float:
        """Add up the letters' widths, since measuring each whole line is slow."""
        widths = self._letter_widths
        for letter in set("".join(lines)) - widths.keys():
            widths[letter] = self._measured(f"|{letter}|") - self._measured("||")
        return max((sum(map(widths.__getitem__, line)) for line in lines), default=0)

    def write(self, x: float, top: float, lines: list[str], colour: str = INK) -> None:
        for i, line in enumerate(lines):
            self._texts.append(_Text(x, top + (i + 0.78) * LINE_HEIGHT, line, colour))
        corner = x + self.width(lines), top + len(lines) * LINE_HEIGHT
        self._corner = np.maximum(self._corner, corner)

    def rectangle(
        self,
        x: float,
        y: float,
        size: tuple[float, float],
        fill: Any,
        outline: Outline | None = None,
    ) -> None:
        right, bottom = x + size[0], y + size[1]
        corners = [(x, y), (right, y), (right, bottom), (x, bottom)]
        self._rectangles.append(_Rectangle(corners, to_hex(fill), outline or Outline("none")))
        self._corner = np.maximum(self._corner, corners[2])

    def figure(self) -> Picture:
        right, bottom = self._corner + _MARGIN
        figure = Picture(((right + _MARGIN) / 72, (bottom + _MARGIN) / 72), facecolor="white")
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1))
        for x, baseline, text, colour in self._texts:
            axes.text(x, baseline, text, size=_FONT, color=colour, **self._style)
        corners, fills, outlines = map(list, zip(*self._rectangles, strict=True))
        axes.add_collection(LineCollection(self.lines, colors=_RULE, linewidths=1))
        axes.add_collection(
            PolyCollection(
                corners,
                facecolors=fills,
                edgecolors=[each.colour for each in outlines],
                linestyles=["--" if each.is_dashed else "-" for each in outlines],
                linewidths=[each.width for each in outlines],
                zorder=2,
            )
        )
        axes.set(xlim=(-_MARGIN, right), ylim=(bottom, -_MARGIN))
        axes.set_axis_off()
        return figure

    def svg(self) -> bytes:
        """Return what `figure` shows. Matplotlib takes over a millisecond for each text."""
        width, height = (self._corner + 2 * _MARGIN).round(2)
        *named, generic = self._style["family"]
        families = escape(", ".join([*map(repr, named), generic]))
        parts = [
            '<?xml version="1.0" encoding="utf-8"?>',
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
            f'viewBox="0 0 {width} {height}" font-family="{families}" font-size="{_FONT}">',
            '<rect width="100%" height="100%" fill="white"/>',
            f'<g transform="translate({_MARGIN} {_MARGIN})" xml:space="preserve">',
            *(
                f'<polyline points="{_points(line)}" fill="none" stroke="{_RULE}"/>'
                for line in self.lines
            ),
            *(
                f'<polygon points="{_points(corners)}" fill="{fill}" stroke="{edge}" '
                f'stroke-width="{thickness}" stroke-dasharray="{"3 1.3" if dashed else "none"}"/>'
                for corners, fill, (edge, thickness, dashed) in self._rectangles
            ),
            *(
                f'<text x="{x:.2f}" y="{baseline:.2f}" fill="{colour}">{escape(text, False)}</text>'
                for x, baseline, text, colour in self._texts
            ),
            "</g></svg>\n",
        ]
        return "\n".join(parts).encode()

    def _measured(self, text: str) -> float:
        with warnings.catch_warnings(action="ignore"):  # Drawing warns of missing letters, too.
            return text_to_path.get_text_width_height_descent(text, self._font, False)[0]


def _points(points: list[tuple[float, float]]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
