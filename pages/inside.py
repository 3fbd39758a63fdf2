import streamlit as st

from digitlab.web.ui import look, stage, url
from digitlab.web.ui.inside import by_hand, fool, ink_to_input, layers, live, what_if, why
from digitlab.web.ui.inside.subject import subject_on_pad
from digitlab.web.ui.pad import pad

STEPS = {
    "input": ("1. Ink to input", ink_to_input.show),
    "by-hand": ("2. By hand", by_hand.show),
    "layers": ("3. How it decides", layers.show),
    "why": ("4. Why this digit?", why.show),
    "what-if": ("5. What if?", what_if.show),
    "fool": ("6. Fool it", fool.show),
}

stage.offer(pen_beside="inside")
look.heading("Inside", "Follow your own digit through any model, one step at a time.")
titles = {key: title for key, (title, _) in STEPS.items()}
step = url.buttons("Step", "step", titles, "layers", show_label=False)
left, right = st.container(key="dl-inside").columns([260, 1000], gap="small")
pad_place, models = left.container(key="dl-inside-pad"), look.all_models()
if step == "layers":
    with left:
        models = layers.choose(models)

if step == "layers" and layers.is_live(models[0]):
    with pad_place:
        pad("inside", wants_subject=False)
    with right:
        live.show(models)
else:
    with pad_place:
        subject = subject_on_pad()
    with right:
        if subject is None:
            st.info("Draw a digit on the pad, or press Example.")
        else:
            STEPS[step][1](subject, models)
