"""Step 1: the two normalisations, with steps that can be switched off."""

import streamlit as st

from digitlab.arrays import FULL_INK, Grey
from digitlab.ink.normalise import STAGES, Skips, mnist_stages
from digitlab.models.model import ONE_HOT, Model
from digitlab.web.markup.pictures import Tile, ink_url, tiles_html
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.inside.subject import Subject


def show(subject: Subject, models: list[Model]) -> None:
    look.say(
        "A model only knows digits that look like its training pictures. "
        "Switch a step off to see why home-made digit apps fail."
    )
    with st.container(horizontal=True, gap="medium"):
        crop, centre, pen = (
            url.switch(label, name, True)
            for label, name in (("Crop", "crop"), ("Centre", "centre"), ("Data set's pen", "pen"))
        )
    skips = Skips(not crop, not centre, not pen, subject.pad, subject.pen)
    sample, inputs = subject.sample, {}
    as_drawn = mnist_stages(sample.strokes, skips._replace(crop=True, centre=True, pen=True))[0]
    left, right = st.container(key="dl-wide-pair").columns([3, 2], gap="medium")
    with left:
        for side, make in STAGES.items():
            stages = list(zip(make(sample.strokes, skips), _captions(side, skips), strict=True))
            if crop and centre and pen and sample.grid is not None and len(sample.grid) == side:
                stages = [(sample.grid, "already in this form, so left as it is")]
            inputs[side] = stages[-1][0]
            tiles = [
                gallery.picture_tile(picture, caption, caption)
                if len(picture) == side
                else Tile(ink_url(picture), caption, caption)
                for picture, caption in [(as_drawn, "as drawn"), *stages]
            ]
            title = look.title(f"For the {side}×{side} models")
            row = tiles_html(tiles, 124, columns=4)
            gallery.clickable(title + row + _as_row(inputs[side]), f"stages-{side}")
        one_hot = "\N{NO-BREAK SPACE}".join(f"{n:.0f}" for n in ONE_HOT[subject.digit])
        look.say(f"In training, a {subject.digit} comes with the one-hot label [{one_hot}].")
    with right:
        rows = []
        for model in look.answering(models):
            now, usual = model.predict(inputs[model.side])[0], model.predict(sample.input(model.side))[0]
            rows.append({"Model": model, "Says": f"{now}" if now == usual else f"⚠ {now}, was {usual}"})
        look.table(rows)


def _captions(side: int, skips: Skips) -> tuple[str, ...]:
    framed = "cropped"
    if skips.crop:  # centring begins in this picture, which is then no longer the pad as it stands
        framed = "the whole pad" if skips.centre else "centred but not cropped"
    redrawn = f"{framed}, with {'your own' if skips.pen else 'the usual'} pen"
    if side == 8:
        return f"{redrawn}, on 32×32", "4×4 blocks counted"
    return redrawn, "shrunk to 28×28", "left where it was drawn" if skips.centre else "centred by mass"


def _as_row(picture: Grey) -> str:
    scaled = picture.ravel() / FULL_INK[len(picture)]
    first = int((scaled > 0).argmax())
    numbers = " ".join(f"{value:.2f}" for value in scaled[max(0, first - 1) : first + 6])
    return (
        f'<img class="dl-strip" src="{ink_url(scaled[None], 1)}" alt="The pixels in one row">'
        f"<small>Flattened to {picture.size} numbers and scaled to 0-1: … {numbers} …</small>"
    )
