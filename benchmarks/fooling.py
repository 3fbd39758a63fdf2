"""How often `adversarial_example` reaches a chosen digit, and how soon: `python -m benchmarks.fooling`."""

import time

import numpy as np
from threadpoolctl import threadpool_limits

import digitlab
from benchmarks.harness import header, row
from digitlab.analysis.adversarial import with_noise
from digitlab.data.shipped import shipped

EPSILONS = (0.1, 0.2)
DIGITS = {"cnn": 200, "mlp": 2000}  # ten times as many where each takes a tenth of the time


def measure(model_id: str, epsilon: float, count: int) -> None:
    model, random = digitlab.load_model(model_id), np.random.default_rng(2024)
    digits = shipped(model.side, "test").subsample(count)
    targets = (digits.labels + random.integers(1, 10, len(digits))) % 10  # any digit but the right one
    examples, seconds = [], []
    for picture, target in zip(digits.images, targets.tolist(), strict=True):
        started = time.perf_counter()
        examples.append(digitlab.adversarial_example(picture, model_id, target, epsilon))
        seconds.append(time.perf_counter() - started)
    swayed = model.predict(with_noise(digits.images, epsilon, random)) != model.predict(digits.images)
    row(
        f"`{model_id}`",
        epsilon,
        f"{(model.predict(np.array(examples)) == targets).mean():.1%}",
        f"{swayed.mean():.1%}",
        f"{1000 * np.median(seconds):.0f}",
        f"{1000 * max(seconds):.0f}",
    )


def main() -> None:
    header("Model", "ε", "Says the chosen digit", "Swayed by noise", "Median (ms)", "Slowest (ms)")
    with threadpool_limits(1):  # as in the server
        for model_id, count in DIGITS.items():
            for epsilon in EPSILONS:
                measure(model_id, epsilon, count)


if __name__ == "__main__":
    main()
