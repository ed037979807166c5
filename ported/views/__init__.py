"""Ways to show any fitted tree: text, tables, drawings, and MATLAB and R functions."""

from typing import TYPE_CHECKING

from ported.lazy import lazy_exports

if TYPE_CHECKING:
    from ported.views.drawing import plot_tree, tree_picture
    from ported.views.importance import importance_picture, plot_importance
    from ported.views.matlab_code import matlab_function
    from ported.views.notebook import tree_html
    from ported.views.r_code import r_function
    from ported.views.tables import importance_table, rules_table
    from ported.views.text import tree_text

__all__ = [
    "importance_picture",
    "importance_table",
    "matlab_function",
    "plot_importance",
    "plot_tree",
    "r_function",
    "rules_table",
    "tree_html",
    "tree_picture",
    "tree_text",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "importance_picture": "ported.views.importance",
        "importance_table": "ported.views.tables",
        "matlab_function": "ported.views.matlab_code",
        "plot_importance": "ported.views.importance",
        "plot_tree": "ported.views.drawing",
        "r_function": "ported.views.r_code",
        "rules_table": "ported.views.tables",
        "tree_html": "ported.views.notebook",
        "tree_picture": "ported.views.drawing",
        "tree_text": "ported.views.text",
    },
)
