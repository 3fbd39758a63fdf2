from digitlab.web.ui import look, url
from digitlab.web.ui.compare import calibration, duel, leaderboard, marks, robustness

look.heading("Compare", "Is the best model worth its cost, and is its lead more than luck?")
url.view(
    {
        "leaderboard": ("Leaderboard", leaderboard.show),
        "cost": ("Accuracy and cost", leaderboard.against_cost),
        "duel": ("A against B", duel.show),
        "robustness": ("Robustness", robustness.show),
        "calibration": ("Calibration", calibration.show),
    }
    | ({"marks": ("Marks", marks.show)} if marks.is_offered() else {})
)
