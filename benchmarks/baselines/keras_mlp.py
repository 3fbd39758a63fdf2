"""The shipped `mlp` in Keras: `save` writes mlp.keras here, and `predict IDX` reads a file with it."""

import gzip
import sys

import keras
import numpy as np

if sys.argv[1] == "save":
    from digitlab import load_model
    from digitlab.models.network import Network

    network = load_model("mlp").as_kind(Network)
    layers = [keras.layers.Dense(len(layer.bias), layer.activation) for layer in network.layers]
    model = keras.Sequential([keras.Input((784,)), *layers])
    model.set_weights(list(network.arrays().values()))
    model.save("mlp.keras")
else:
    with gzip.open(sys.argv[2]) as file:
        pixels = np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 784) / 255
    print(*keras.saving.load_model("mlp.keras").predict(pixels, verbose=0).argmax(axis=1), sep="\n")
