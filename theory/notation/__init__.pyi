from .tree import Expr as Expr
from .tree import call as call
from .tree import num as num
from .tree import var as var
