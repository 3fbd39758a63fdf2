"""The registry of model kinds."""

from digitlab.models.estimator import Estimator
from digitlab.models.forest import Forest
from digitlab.models.knn import NearestNeighbours
from digitlab.models.naive_bayes import NaiveBayes
from digitlab.models.network import Network
from digitlab.models.onnx import Onnx
from digitlab.models.svm import SupportVectorMachine
from digitlab.models.tree import Tree

_ALL: list[type[Estimator]] = [
    Network,
    Forest,
    Tree,
    NearestNeighbours,
    SupportVectorMachine,
    NaiveBayes,
    Onnx,
]
KINDS = {each.kind: each for each in _ALL}
