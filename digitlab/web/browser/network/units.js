// Paints the input, the feature maps and the neurons. `picture` is the NetworkPicture that they are in.

import { FULL, fill, INK, NEGATIVE, POSITIVE, SIGNED } from "./colours.js";

const NEURON_RADIUS = 0.37; // of the distance between neurons
const GLOW_FROM = 0.4 * FULL;
const GLOW_STOPS = [
  [0, 0.75],
  [0.4, 0.25],
  [1, 0],
];

export const canvasOf = (width, height) => Object.assign(document.createElement("canvas"), { width, height });

// On whole pixels of the screen, which is both crisp and fast.
function stamp({ context, ratio }, image, source, [left, top], size) {
  const snap = (length) => Math.round(length * ratio) / ratio;
  context.drawImage(image, ...source, snap(left), snap(top), snap(size), snap(size));
}

// The input's paper is left clear, so that its ink can lie over the connections that start there.
export function paintMaps(picture, block, part) {
  const { side, shown, kind } = block.column;
  block.atlas ??= canvasOf(side, side * shown);
  fill(
    block.atlas,
    part?.values ?? new Int8Array(shown * side ** 2),
    kind === "input" && !part?.signed ? INK : SIGNED,
  );
  picture.context.imageSmoothingEnabled = block.size * picture.ratio < side; // or thin strokes would vanish
  for (let unit = 0; unit < shown; unit++) {
    stamp(picture, block.atlas, [0, unit * side, side, side], block.corner(unit), block.size);
  }
}

export function paintNeurons(picture, block, part) {
  block.lamps ??= new Map();
  const size = Math.round(2 * block.pitch * picture.ratio);
  for (let unit = 0; unit < block.column.shown; unit++) {
    const value = part?.values[unit] ?? 0;
    if (!block.lamps.has(value)) block.lamps.set(value, lamp(value, size));
    const corner = block.centre(unit).map((middle) => middle - block.pitch);
    stamp(picture, block.lamps.get(value), [0, 0, size, size], corner, 2 * block.pitch);
  }
}

// One neuron with its glow. Copying that is several times faster than painting it again.
function lamp(value, size) {
  const canvas = canvasOf(size, size);
  paintLamp(canvas.getContext("2d"), [size / 2, size / 2], (NEURON_RADIUS * size) / 2, size / 2, value);
  return canvas;
}

export function paintLamp(context, [x, y], radius, glowRadius, value) {
  if (Math.abs(value) > GLOW_FROM) {
    const glow = context.createRadialGradient(x, y, 0, x, y, glowRadius);
    for (const [stop, alpha] of GLOW_STOPS) {
      glow.addColorStop(
        stop,
        `rgb(${value > 0 ? POSITIVE : NEGATIVE} / ${(alpha * Math.abs(value)) / FULL})`,
      );
    }
    context.fillStyle = glow;
    context.fillRect(x - glowRadius, y - glowRadius, 2 * glowRadius, 2 * glowRadius);
  }
  context.fillStyle = SIGNED.css[value & 255];
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}
