// The last column of the picture: a lamp for each answer, with its bar and its number.

import { FULL, SIGNED } from "./colours.js";

const NOT_A_DIGIT = 10;
const TEXT = "#c9d3e6";
const DARK_TEXT = "#1a1206";
const BRIGHT_FROM = 0.4 * FULL; // a lamp that needs dark text
const LEAST_SHOWN = 0.005; // smaller probabilities get no number

export function percent(share) {
  return share > 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

export function paintOutputs(picture, block, part) {
  const { context, em, font } = picture;
  const { pitch, isWide, column } = block;
  const numbers = part?.numbers ?? [];
  const winner = numbers.indexOf(Math.max(...numbers));
  const areShares = column.note === "softmax" && part?.limit === 1;

  function write(text, x, y, size, colour, align = "center") {
    Object.assign(context, { font: `600 ${size}px ${font}`, fillStyle: colour, textAlign: align, textBaseline: "middle" });
    context.fillText(text, x, y + 0.04 * size);
  }

  for (let unit = 0; unit < column.shown; unit++) {
    const value = part?.values[unit] ?? 0;
    const [x, y] = block.centre(unit);
    const radius = pitch * (unit === winner ? 0.5 : 0.4);
    const colour = SIGNED.css[value & 255];
    picture.paintGlow([x, y], 1.5 * pitch, value);
    context.fillStyle = colour;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    const name = column.units === 1 ? "=" : unit === NOT_A_DIGIT ? "?" : unit;
    write(name, x, y, Math.max(1.35 * radius, em), Math.abs(value) > BRIGHT_FROM ? DARK_TEXT : TEXT);

    const isWorthWriting = part && !(areShares && numbers[unit] < LEAST_SHOWN);
    if (!isWorthWriting) {
      if (unit === NOT_A_DIGIT && isWide) write("no digit", x + 0.62 * pitch, y, em, TEXT, "left");
      continue;
    }
    const text = areShares ? percent(numbers[unit]) : numbers[unit].toFixed(isWide ? 2 : 1).replace("-", "−");
    const textColour = unit === winner ? "#fff" : TEXT;
    if (!isWide) {
      write(text, x, y + 0.5 * pitch + 0.8 * em, em, textColour);
      continue;
    }
    const left = x + 0.62 * pitch;
    const room = block.length - 1.12 * pitch;
    write(text, left, y - 0.12 * pitch, unit === winner ? Math.max(em, 0.45 * pitch) : em, textColour, "left");
    context.fillStyle = colour;
    context.fillRect(left, y + 0.24 * pitch, (room * Math.abs(value)) / FULL, 0.12 * pitch);
  }
}
