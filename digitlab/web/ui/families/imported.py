"""Imported models that are served as ONNX. Only what they put out can be seen."""

from digitlab.models.model import Model
from digitlab.web.ui import look
from digitlab.web.ui.inside.subject import Subject
from digitlab.web.ui.inside.what_if import OUTPUT_NAMES


def inside(subject: Subject, model: Model) -> None:
    from digitlab.web.ui.charts.digits import bars

    look.say(
        "This model is more than a plain stack of layers, so only its answer can be shown here. "
        "The next step finds which parts of your digit it relies on."
    )
    (scores,), output = model.scores(subject.sample.input(model.side)), model.card.output
    bars(model, scores.tolist(), OUTPUT_NAMES[output], output == "probabilities")
