"""The Streamlit side: widgets, charts and views."""
