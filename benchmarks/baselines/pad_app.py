"""The lightest Streamlit page that can be drawn on: the canvas alone, with everything at its default."""

from streamlit_drawable_canvas import st_canvas

st_canvas()
