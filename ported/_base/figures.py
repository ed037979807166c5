"""What the pictures share: Matplotlib, fonts that have the labels' letters, and file formats."""

import warnings
from collections.abc import Iterable
from io import BytesIO
from typing import Any

from ported._base.checks import one_of

try:
    from matplotlib import font_manager, rc_context
    from matplotlib.figure import Figure
except ImportError as error:
    raise ImportError("pictures need Matplotlib: pip install matplotlib") from error

_DPI = 144
_MOST_PIXELS = 50e6
_FIRST_FONT = "DejaVu Sans"


class Picture(Figure):
    """A Matplotlib figure that a notebook shows without pyplot."""

    def content(self, format: str) -> bytes:
        """Return the picture as "svg", in which text stays text, or as "png"."""
        width, height = self.get_size_inches()
        dpi, stream = min(_DPI, (_MOST_PIXELS / (width * height)) ** 0.5), BytesIO()
        options: dict[str, Any] = {"format": one_of(format, "format", ("svg", "png")), "dpi": dpi}
        settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "ported", "savefig.bbox": None}
        with rc_context(settings), warnings.catch_warnings():
            if format == "svg":  # The viewer supplies the fonts. No date, so that runs agree.
                warnings.filterwarnings("ignore", "Glyph")
                options["metadata"] = {"Date": None}
            else:
                options["pil_kwargs"] = {"compress_level": 3}
            self.savefig(stream, **options)
        return stream.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.content("png"), {"width": round(96 * self.get_figwidth())}


def literal_text(texts: Iterable[str]) -> dict[str, Any]:
    """Return text properties under which these texts are no formulas, and find their letters."""
    families, lacking = [], {ord(letter) for text in texts for letter in text if letter > "~"}
    regular = (
        font
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
    )
    for font in sorted(
        regular, key=lambda f: (f.name != _FIRST_FONT, "Sans" not in f.name, f.name)
    ):
        if not lacking:
            break
        try:
            found = lacking & font_manager.get_font(font.fname).get_charmap().keys()
        except (OSError, RuntimeError):  # Matplotlib's list outlives the fonts in it.
            continue
        if found and font.name != _FIRST_FONT:
            families.append(font.name)
        lacking -= found
    return {"family": [_FIRST_FONT, *families, "sans-serif"], "parse_math": False, "usetex": False}
