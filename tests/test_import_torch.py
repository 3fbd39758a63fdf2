"""Modules from a real PyTorch, which only CI installs."""

import numpy as np
import pytest

import digitlab
from digitlab.importing.formats import identify
from tests.test_importing import TEST, TRAIN

torch = pytest.importorskip("torch")
nn = torch.nn


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.inner, self.last = nn.Conv2d(3, 3, 3, padding=1), nn.Linear(3 * 64, 10)

    def forward(self, x):
        return self.last((x + self.inner(x).relu()).flatten(1))


class Viewing(nn.Linear):
    def forward(self, x):
        return torch.log_softmax(super().forward((x.view(x.size(0), -1) - 5) / 6), dim=1)


MODULES = {
    "convolutional": lambda: nn.Sequential(
        nn.Conv2d(1, 4, 3, 2, 1), nn.BatchNorm2d(4), nn.ReLU6(), nn.MaxPool2d(3, 1, 1), nn.Conv2d(4, 5, 2),
        nn.LeakyReLU(0.3), nn.BatchNorm2d(5), nn.Dropout(), nn.Flatten(), nn.Linear(45, 10),
    ),
    "pooled": lambda: nn.Sequential(
        nn.Unflatten(1, (1, 8, 8)), nn.Conv2d(1, 6, 3), nn.GELU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(),
        nn.BatchNorm1d(6), nn.SiLU(), nn.Linear(6, 10),
    ),
    "viewing": lambda: Viewing(64, 10),
    "residual": Residual,
}  # fmt: skip
SHAPES = {"pooled": (-1, 64)}


@pytest.mark.parametrize("name", MODULES)
def test_a_module_answers_as_it_did_and_is_left_as_it_was(name):
    torch.manual_seed(0)
    module = MODULES[name]()
    pixels = torch.tensor(TEST.images, dtype=torch.float32).reshape(SHAPES.get(name, (-1, 1, 8, 8)))
    pixels = pixels.repeat(1, 3, 1, 1) if name == "residual" else pixels
    module(pixels)  # gives batch normalisation some statistics
    model = digitlab.import_model(module, divisor=1)
    assert module.training
    assert model.estimator.kind == ("onnx" if name == "residual" else "network")
    assert np.allclose(model.outputs(TEST.images), module.eval()(pixels).softmax(1).detach(), atol=1e-4)


def test_a_module_trained_on_standardised_pixels():
    torch.manual_seed(0)
    module = nn.Sequential(nn.Flatten(), nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 10))
    mean, deviation = TRAIN.images.mean(), TRAIN.images.std()
    pixels = torch.tensor((TRAIN.images - mean) / deviation, dtype=torch.float32)
    optimiser = torch.optim.Adam(module.parameters(), 0.01)
    for _ in range(40):
        optimiser.zero_grad()
        nn.functional.cross_entropy(module(pixels), torch.tensor(TRAIN.labels).long()).backward()
        optimiser.step()
    assert "standardised by the data set's mean" in digitlab.import_model(module).card.about


@pytest.mark.parametrize("zipped", [True, False])
def test_weights_alone_get_the_remedy(tmp_path, zipped):
    weights = nn.Sequential(nn.Linear(64, 10)).state_dict()
    torch.save(weights, tmp_path / "model.bin", _use_new_zipfile_serialization=zipped)
    with pytest.raises(digitlab.InputError, match=r"torch\.onnx\.export"):
        identify(tmp_path / "model.bin")
    with pytest.raises(digitlab.InputError, match="module itself"):
        digitlab.import_model(weights)
