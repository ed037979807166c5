from .drawing import plot_tree as plot_tree, tree_picture as tree_picture
from .importance import importance_picture as importance_picture, plot_importance as plot_importance
from .matlab_code import matlab_function as matlab_function
from .notebook import tree_html as tree_html
from .r_code import r_function as r_function
from .score_pictures import (
    confusion_picture as confusion_picture,
    plot_confusion as plot_confusion,
    plot_roc as plot_roc,
    roc_picture as roc_picture,
)
from .tables import importance_table as importance_table, rules_table as rules_table
from .text import tree_text as tree_text
from .tuning_picture import plot_tuning as plot_tuning
