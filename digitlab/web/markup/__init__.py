"""HTML and pictures, made without Streamlit so that the light pages can use them too."""
