"""A linear model's forward pass, to run on its downloaded weights."""

from digitlab.models.model import Model


def snippet(model: Model, file: str) -> str:
    finish = "result = logits"
    if model.card.output == "probabilities":
        finish = "exponentials = np.exp(logits - logits.max())\nresult = exponentials / exponentials.sum()"
    return f"""import numpy as np

stored = np.load({file!r})
W, b = stored["W1"], stored["b1"]
pixels = stored["pixels"].astype(float)
x = ({model.card.scaling.formula()}).ravel()
logits = x @ W + b
{finish}
print(result.round(4))"""
