"""What a page must say about the digits that models were scored on."""

from collections.abc import Sequence

from digitlab.analysis.evaluation import Evaluation
from digitlab.data.views import DataView
from digitlab.web.markup.labels import quantity
from digitlab.web.server.standings import may_have_learned
from digitlab.web.ui import look

TRACED = "A model of another input size gets each digit traced and redrawn, as a drawing would be."


def title(view: DataView) -> str:
    return look.title(f"{view.name}: {quantity(len(view), 'digit')}")


def explain(evaluations: Sequence[Evaluation]) -> None:
    sentences = []
    # A collection holds strokes, which need no tracing.
    if any(each.model.side != each.view.side and not each.view.collection for each in evaluations):
        sentences.append(TRACED)
    for each in evaluations:
        if may_have_learned(each.model, each.view.collection):
            sentences.append(f"“{each.model.name}” may have learned from any of these, so it has no score.")
        elif learned := int((~each.unseen).sum()):
            sentences.append(
                f"“{each.model.name}” learned from {learned:,} of these, and is scored on the rest."
            )
    if sentences:
        look.say(" ".join(sentences))
