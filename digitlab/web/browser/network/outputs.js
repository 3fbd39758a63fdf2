// The last column of the picture: a lamp for each answer, with its number and its bar.

import { FULL, SIGNED } from "./colours.js";
import { paintLamp } from "./units.js";

const NOT_A_DIGIT = 10;
const TEXT = "#c9d3e6";
const WINNER_TEXT = "#fff";
const DARK_TEXT = "#1a1206";
const DARK_TEXT_FROM = 0.4 * FULL;
const LEAST_WRITTEN = 0.005; // a smaller probability gets no number
// As shares of the distance between lamps.
const RADIUS = 0.4;
const WINNER_RADIUS = 0.5;
const GLOW = 1.5;
const NUMBER_START = 0.62;
const WINNER_NUMBER_SIZE = 0.5;
const BAR = { top: 0.26, height: 0.11 };

const percent = (share) => (share >= 0.995 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`);

export function paintOutputs({ context, em, font }, block, part) {
  const { pitch, isWide, column } = block;
  const numbers = part?.numbers ?? [];
  const winner = numbers.indexOf(Math.max(...numbers));
  const areShares = column.note === "softmax" && part?.limit === 1;

  function write(text, [x, y], size, fillStyle, textAlign = "center", room = undefined) {
    Object.assign(context, { font: `600 ${size}px ${font}`, fillStyle, textAlign, textBaseline: "middle" });
    context.fillText(text, x, y, room);
  }

  function numberOf(unit) {
    if (!part || (areShares && numbers[unit] < LEAST_WRITTEN)) return "";
    return areShares ? percent(numbers[unit]) : numbers[unit].toFixed(isWide ? 2 : 1).replace("-", "−");
  }

  for (let unit = 0; unit < column.shown; unit++) {
    const value = part?.values[unit] ?? 0;
    const [x, y] = block.centre(unit);
    const radius = pitch * (unit === winner ? WINNER_RADIUS : RADIUS);
    const name = column.units === 1 ? "=" : unit === NOT_A_DIGIT ? "?" : unit;
    paintLamp(context, [x, y], radius, GLOW * pitch, value);
    write(name, [x, y], Math.max(1.35 * radius, em), Math.abs(value) > DARK_TEXT_FROM ? DARK_TEXT : TEXT);

    const number = numberOf(unit);
    const colour = unit === winner ? WINNER_TEXT : TEXT;
    if (!isWide) {
      write(number, [x, y + pitch / 2 + 0.7 * em], em, colour, "center", pitch * (areShares ? 1.2 : 0.95));
      continue;
    }
    const left = x + NUMBER_START * pitch;
    const room = block.length - (0.5 + NUMBER_START) * pitch;
    const text = unit === NOT_A_DIGIT ? `no digit ${number}` : number;
    const size = unit === winner && unit !== NOT_A_DIGIT ? Math.max(em, WINNER_NUMBER_SIZE * pitch) : em;
    write(text, [left, y - 0.1 * size], size, colour, "left", room + em / 2);
    // A score below zero gets no bar, or the least likely answer would have the longest.
    context.fillStyle = SIGNED.css[value & 255];
    context.fillRect(left, y + BAR.top * pitch, (room * Math.max(value, 0)) / FULL, BAR.height * pitch);
  }
}
