import streamlit as st

from digitlab.web.ui import look, url
from digitlab.web.ui.inside import by_hand, fool, ink_to_input, layers, what_if, why
from digitlab.web.ui.inside.subject import subject_on_pad

STEPS = {
    "input": ("1. Ink to input", ink_to_input.show),
    "by-hand": ("2. By hand", by_hand.show),
    "layers": ("3. How it decides", layers.show),
    "why": ("4. Why this digit?", why.show),
    "what-if": ("5. What if?", what_if.show),
    "fool": ("6. Fool it", fool.show),
}

look.heading("Inside", "Follow your own digit through any model, one step at a time.")
left, right = st.columns([260, 1000], gap="medium")
with left:
    subject = subject_on_pad()
with right:
    step = url.buttons("Step", "step", {key: title for key, (title, _) in STEPS.items()}, show_label=False)
    if subject is None:
        st.info("Draw a digit on the pad, or press Example.")
    else:
        STEPS[step][1](subject, look.all_models())
