from .verdict import Slack as Slack
from .verdict import Status as Status
from .verdict import Verdict as Verdict
