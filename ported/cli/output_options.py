"""The options that name files to write, and their checks before any work."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ported._base.errors import InputError

PICTURES = ("svg", "png")

# Suffixes that promise a format. Any other may be given to any file.
_FORMATS = (*PICTURES, "csv", "json", "jpg", "m", "mat", "pdf", "r", "rdata", "rds", "xls", "xlsx")


class OutputOption(click.Option):
    """With `formats`, a suffix may promise no other; with `by_suffix`, it must choose one."""

    def __init__(
        self,
        *names: Any,
        formats: Sequence[str] = (),
        by_suffix: bool = False,
        may_print: bool = False,
        **details: Any,
    ) -> None:
        super().__init__(*names, **details)
        self._formats, self._by_suffix, self._may_print = formats, by_suffix, may_print
        self.flag = self.opts[-1]

    def check(self, path: str) -> None:
        """Refuse a name that this option cannot write."""
        if path == "-" and not self._may_print:
            raise InputError(f"{self.flag} needs a file's name, not -")
        if not Path(path).parent.is_dir() or Path(path).is_dir():
            raise InputError(f"{self.flag} {path} must be a file in a folder that exists")
        if self._formats and suffix(path) not in self._formats:
            if self._by_suffix:
                raise InputError(f"{self.flag} {path} must end in .{' or .'.join(self._formats)}")
            if suffix(path) in _FORMATS:
                written = " or ".join(map(str.upper, self._formats))
                raise InputError(f"{self.flag} writes {written}, not {path}")
        if self._formats == PICTURES:
            import ported._base.figures  # noqa: F401  It says what to install.


def output_option(*names: str, metavar: str = "FILE", **details: Any) -> Any:
    """Add an option that `check_outputs` will check."""
    return click.option(*names, cls=OutputOption, metavar=metavar, **details)


def picture_option(name: str, subject: str) -> Any:
    """Add an option that draws something."""
    text = f"Draw {subject}, as .svg or .png."
    return output_option(name, formats=PICTURES, by_suffix=True, help=text)


def check_outputs(*inputs: str | None, rewritten: str | None = None) -> None:
    """Check the running command's outputs. Only --output may replace the input `rewritten`."""
    context = click.get_current_context()
    taken: dict[Path, str] = {}
    for option in context.command.params:
        if not isinstance(option, OutputOption):
            continue
        if (path := context.params[option.name or ""]) is None:
            continue
        for name in filter(None, [*inputs, None if option.flag == "--output" else rewritten]):
            if Path(path).is_file() and Path(name).is_file() and Path(path).samefile(name):
                raise InputError(f"{option.flag} {path} would overwrite the input {name}")
        option.check(path)
        if (other := taken.setdefault(Path(path).resolve(), option.flag)) != option.flag:
            raise InputError(f"{other} and {option.flag} name the same file")


def suffix(path: str | None) -> str:
    """Return a file's extension in lower case, without the dot."""
    return Path(path or "").suffix[1:].lower()
