"""A linear model's forward pass, to run on its downloaded weights."""

from digitlab.models.model import Model
from digitlab.models.network import Network

FINISHES = {
    "linear": "result = logits",
    "sigmoid": "result = 1 / (1 + np.exp(-logits))",
    "softmax": "exponentials = np.exp(logits - logits.max())\nresult = exponentials / exponentials.sum()",
}


def snippet(model: Model, file: str) -> str:
    (layer,) = model.as_kind(Network).layers
    finish = FINISHES.get(layer.activation, f"result = logits  # the model then applies {layer.activation}")
    return f"""import numpy as np

stored = np.load({file!r})
W, b = stored["W1"], stored["b1"]
pixels = stored["pixels"].astype(float)
x = ({model.card.scaling.formula()}).ravel()
logits = x @ W + b
{finish}
print(result.round(4))"""
