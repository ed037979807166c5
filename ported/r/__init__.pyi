from .confusion import ConfusionMatrix as ConfusionMatrix, confusionMatrix as confusionMatrix
from .folds import (
    Resamples as Resamples,
    createDataPartition as createDataPartition,
    createFolds as createFolds,
    createMultiFolds as createMultiFolds,
)
from .generator import (
    Generator as Generator,
    runif as runif,
    sample as sample,
    set_seed as set_seed,
)
