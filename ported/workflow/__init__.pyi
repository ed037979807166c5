from .chosen_data import read_for as read_for
from .cross_validation import Validation as Validation, cross_validate as cross_validate
from .fitting import find_learner as find_learner, fit as fit
from .folds import assign_folds as assign_folds
from .predicting import predict_table as predict_table
from .roles import Roles as Roles, assign_roles as assign_roles
from .saving import load_model as load_model
from .scoring import score_table as score_table
from .tuning import MEASURES as MEASURES, tune as tune
from .tuning_report import Tuning as Tuning
