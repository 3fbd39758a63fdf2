from functools import partial

from digitlab.models.network import LINEAR
from digitlab.web.ui import look, url
from digitlab.web.ui.families import view_of

look.heading(
    "Weights", "All that a model knows is in these numbers. Slide through training to watch them form."
)
models = look.all_models()
families = sorted(dict.fromkeys(model.family for model in models), key=lambda family: family != LINEAR)
url.keep_within(["model"], ())  # each view has models of its own
url.view(
    {
        family.id: (family.name, partial(view, [model for model in models if model.family == family]))
        for family in families
        if (view := view_of(family, "weights"))
    }
)
