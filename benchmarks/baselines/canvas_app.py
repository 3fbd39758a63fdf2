"""The usual draw-a-digit app: the canvas, `model.predict` and a bar chart, all at their defaults."""

import keras
import numpy as np
import streamlit as st
from PIL import Image
from streamlit_drawable_canvas import st_canvas

model = st.cache_resource(keras.saving.load_model)("mlp.keras")
canvas = st_canvas(return_image_data=True)
strokes = len(canvas.json_data["objects"]) if canvas.json_data else 0
if strokes:
    ink = Image.fromarray(canvas.image_data[..., 3]).resize((28, 28))
    scores = model.predict(np.asarray(ink).reshape(1, 784) / 255)[0]
    st.write(f"After {strokes} strokes: {scores.argmax()}")
    st.bar_chart(scores)
