from .constant import Constant as Constant
from .errors import InputError as InputError
