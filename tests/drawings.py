"""Strokes written out for the tests, apart from the generator. They fit a 200 px pad."""

import numpy as np


def arc(x, y, wide, tall, start, end):
    angles = np.radians(np.linspace(start, end, 14))
    return np.c_[x + wide * np.cos(angles), y + tall * np.sin(angles)].round(1).tolist()


DIGITS = {
    0: [arc(100, 100, 42, 70, -90, -455)],
    1: [[[104, 30], [100, 100], [98, 170]]],
    2: [[*arc(98, 66, 36, 36, 190, 390), [60, 168], [146, 168]]],
    3: [arc(94, 64, 36, 33, -150, 90) + arc(94, 134, 42, 37, -90, 150)],
    4: [[[80, 30], [56, 116], [146, 116]], [[120, 50], [118, 172]]],
    5: [[[72, 32], [66, 92], *arc(94, 128, 42, 42, -125, 140)], [[72, 32], [138, 30]]],
    6: [[[124, 30], [86, 60], *arc(100, 132, 36, 38, 190, -170)]],
    7: [[[56, 34], [142, 32], [88, 170]]],
    8: [arc(100, 63, 31, 33, 90, 450), arc(100, 134, 38, 38, -90, 270)],
    9: [[*arc(98, 66, 35, 35, -10, -370), [126, 172]]],
}
CROSSED_SEVEN = [*DIGITS[7], [[80, 104], [146, 102]]]
HOUSE = [
    [[40, 90], [40, 170], [160, 170], [160, 90], [100, 30], [40, 90], [160, 90]],
    [[85, 170], [85, 125], [115, 125], [115, 170]],
]


def number(text, step=115):
    return [
        [[x + n * step, y] for x, y in stroke]
        for n, digit in enumerate(text)
        for stroke in DIGITS[int(digit)]
    ]


MARKS = {".": [[[0, 166], [2, 168]]], "-": [[[0, 102], [70, 100]]], "?": HOUSE}


def written(text, gap=30, space=150):
    """Rows of digits, points and minus signs, with a house for each `?`."""
    strokes = []
    for row, line in enumerate(text.split("\n")):
        edge = 56
        for character in line:
            if character == " ":
                edge += space
                continue
            glyph = MARKS.get(character) or DIGITS[int(character)]
            across = np.concatenate(glyph)[:, 0]
            strokes += [np.add(stroke, (edge - across.min(), row * 200)).tolist() for stroke in glyph]
            edge += np.ptp(across) + gap
    return strokes
