"""The commands and the Python that give a result again."""

from htmltools import Tag, TagChild, TagList, tags

from ported._base.errors import InputError
from ported._base.shells import OWN_SHELL, SHELLS
from ported._base.text import encodable
from ported.app.widgets import fold, message, notes
from ported.workflow.reproducing import Code


def code_view(code: Code, advice: str = "Run either in the folder that has the data.") -> TagChild:
    shells = (
        fold(shell, _script(code, shell), data_shell=shell, open=shell == OWN_SHELL)
        for shell in SHELLS
    )
    return TagList(
        notes([advice]),
        tags.h2("Command"),
        *shells,
        tags.h2("Python"),
        _block(code.python, "python"),
    )


def _script(code: Code, shell: str) -> Tag:
    try:
        return _block(code.script(shell), "command")
    except InputError as error:
        return message(error)


def _block(text: str, kind: str) -> Tag:
    copying = tags.button("Copy", type="button", data_copy=True)
    return tags.div(tags.pre(encodable(text)), copying, class_=f"code {kind}")
