"""What a page must say about the digits that models were scored on."""

from collections.abc import Sequence

from digitlab.analysis.evaluation import Evaluation
from digitlab.data.views import DataView
from digitlab.web.server.standings import may_have_learned
from digitlab.web.ui import look


def title(view: DataView) -> str:
    return look.title(f"{view.name}: {len(view):,} {'digit' if len(view) == 1 else 'digits'}")


def explain(evaluations: Sequence[Evaluation]) -> None:
    sentences = []
    if any(each.model.side != each.view.side for each in evaluations):
        sentences.append(
            "A model of another input size gets each digit traced and redrawn, as a drawing would be."
        )
    for each in evaluations:
        if may_have_learned(each.model, each.view.collection):
            sentences.append(f"“{each.model.name}” may have learned from any of these, so it has no score.")
        elif learned := int((~each.unseen).sum()):
            sentences.append(
                f"“{each.model.name}” learned from {learned:,} of these, and is scored on the rest."
            )
    if sentences:
        look.say(" ".join(sentences))
