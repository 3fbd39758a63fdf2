"""TensorFlow and Keras, imported without their notices. The server never imports this: it takes seconds."""

import os
import platform
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # take GPU memory as needed
if platform.machine() in ("x86_64", "AMD64"):  # oneDNN speeds up convolutions, but is not always on
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
os.environ["KERAS_BACKEND"] = "tensorflow"

# TensorFlow's C++ writes notices as it loads, whatever the log level, and only to descriptor 2.
with Path(os.devnull).open("wb") as _nowhere, os.fdopen(os.dup(2), "wb") as _stderr:
    os.dup2(_nowhere.fileno(), 2)
    try:
        import keras
        import tensorflow as tf
    finally:
        os.dup2(_stderr.fileno(), 2)

__all__ = ["keras", "tf"]
