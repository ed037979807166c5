from .labels import score_labels as score_labels
from .measures import (
    accuracy as accuracy,
    balanced_accuracy as balanced_accuracy,
    confusion_matrix as confusion_matrix,
    kappa as kappa,
    mean_cost as mean_cost,
    precision as precision,
    sensitivity as sensitivity,
    specificity as specificity,
    total_cost as total_cost,
)
from .record import Scores as Scores, score_codes as score_codes
from .roc import RocCurve as RocCurve, roc_curve as roc_curve
