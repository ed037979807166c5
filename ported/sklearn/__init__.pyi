from .agglomeration import AIBAgglomeration as AIBAgglomeration
from .blocks import IRootLabStep as IRootLabStep
from .classifier import TreeClassifier as TreeClassifier
from .estimator import LearnerClassifier as LearnerClassifier
from .mirrors import (
    ImbTreeClassifier as ImbTreeClassifier,
    IRootLabClassifier as IRootLabClassifier,
)
from .search import TreeSearchCV as TreeSearchCV
from .viewers import to_sklearn as to_sklearn
