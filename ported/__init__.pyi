from ._base.errors import InputError as InputError, PluginError as PluginError
from .criteria.contract import check_criterion as check_criterion
from .criteria.shapes import register as register
from .files.tables import read_table as read_table
from .workflow.saving import load as load, save as save
