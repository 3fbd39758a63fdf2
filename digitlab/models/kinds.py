"""The registry of model kinds."""

from digitlab.models.estimator import Estimator
from digitlab.models.forest import Forest
from digitlab.models.network import Network

_ALL: list[type[Estimator]] = [Network, Forest]
KINDS = {each.kind: each for each in _ALL}
