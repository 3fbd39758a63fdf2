"""What a page must say about the digits that models were scored on."""

from collections.abc import Sequence

from digitlab.analysis.evaluation import Evaluation
from digitlab.web.ui import look


def explain(evaluations: Sequence[Evaluation]) -> None:
    sentences = []
    if any(each.model.side != each.view.side for each in evaluations):
        sentences.append(
            "A model of another input size gets each digit traced and redrawn, as a drawing would be."
        )
    for each in evaluations:
        if learned := int((~each.unseen).sum()):
            sentences.append(
                f"“{each.model.name}” learned from {learned:,} of these, and is scored on the rest."
            )
    if sentences:
        look.say(" ".join(sentences))
