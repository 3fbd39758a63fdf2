"""The baseline for training: the convnet that most Keras tutorials teach, run until it reaches 99%."""

import json
import sys
import time

import keras

from digitlab.data.shipped import shipped

MOST_EPOCHS = 30


def main() -> None:
    keras.utils.set_random_seed(int(sys.argv[1]))
    train, test = shipped(28, "train"), shipped(28, "test")
    pixels, test_pixels = (data.images[..., None].astype("float32") / 255 for data in (train, test))
    layers = [keras.Input((28, 28, 1))]
    for filters in (32, 64):
        layers += [keras.layers.Conv2D(filters, 3, activation="relu"), keras.layers.MaxPooling2D()]
    layers += [keras.layers.Flatten(), keras.layers.Dropout(0.5), keras.layers.Dense(10, "softmax")]
    model = keras.Sequential(layers)
    model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
    seconds, accuracy, epochs = 0.0, 0.0, 0
    while round(accuracy, 4) < 0.99 and epochs < MOST_EPOCHS:
        started = time.perf_counter()
        model.fit(pixels, train.labels, batch_size=128, verbose=0)
        seconds += time.perf_counter() - started  # scoring is left out, as it is for DigitLab
        _, accuracy = model.evaluate(test_pixels, test.labels, batch_size=1000, verbose=0)
        epochs += 1
    print(json.dumps({"train_seconds": seconds, "test_accuracy": accuracy, "epochs": epochs}))


if __name__ == "__main__":
    main()
