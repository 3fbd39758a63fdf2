// "That was a…": adds the drawing, or the chosen digit of a number, to the collection.

import { call, randomKey } from "./api.js";
import { Collection, NO_INK, wasTakenBack } from "./collection.js";
import { toMessage } from "./drawing.js";
import { recall, store } from "./storage.js";

const LABELLED = "labelled";
const MAX_REMEMBERED = 30;
const BORROWED = "only your own handwriting can be added";

export class Labelling {
  constructor(pad) {
    this.pad = pad;
    this.collection = new Collection(pad);
    pad.addActions({ label: (digit) => this.label(Number(digit)) });
    for (const type of ["change", "choose"]) {
      pad.canvas.addEventListener(type, () => {
        const { lastOutcome } = this.collection;
        if (lastOutcome) pad.withdraw(lastOutcome); // it was about other ink
        if (!pad.canvas.drawing.borrowed) pad.withdraw(BORROWED);
      });
    }
  }

  label(label) {
    const { drawing } = this.pad.canvas;
    if (drawing.borrowed) throw new Error(BORROWED);
    if (!drawing.strokes.length) throw new Error(NO_INK);
    const { reading, isSettled } = this.pad.view();
    const { chosen } = this.pad;
    return this.collection.inTurn(async () => {
      const { digits = [] } = isSettled ? reading : await call("predict?board", toMessage(drawing));
      const { strokes } = digits[chosen ?? digits.length - 1] ?? drawing;
      await this.collection.add({
        key: keyFor(strokes),
        strokes,
        traced: drawing.traced,
        label,
        prompted: false,
      });
    });
  }
}

// The same ink always gets the same key, so a second label corrects the first.
function keyFor(strokes) {
  const ink = JSON.stringify(strokes);
  const labelled = (recall(LABELLED) ?? []).filter(({ key }) => !wasTakenBack(key));
  const entry = labelled.find((each) => each.ink === ink) ?? { ink, key: randomKey() };
  store(LABELLED, [...labelled.filter((each) => each !== entry), entry].slice(-MAX_REMEMBERED));
  return entry.key;
}
