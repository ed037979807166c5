from .columns import Column as Column
from .model import Model as Model
from .prediction import Prediction as Prediction
