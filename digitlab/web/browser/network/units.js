// Paints the input, the feature maps and the neurons. `picture` is the NetworkPicture that they are in.

import { FULL, fill, GROUND, INK, NEGATIVE, POSITIVE, SIGNED } from "./colours.js";

const NEURON_RADIUS = 0.37; // of the distance between neurons
const GLOW_FROM = 0.4 * FULL;
const GLOW_STOPS = [
  [0, 0.75],
  [0.4, 0.25],
  [1, 0],
];

export const canvasOf = (width, height) => Object.assign(document.createElement("canvas"), { width, height });

// On whole pixels of the screen, which is both crisp and fast.
function stamp({ context, ratio }, image, [left, top], size) {
  const snap = (length) => Math.round(length * ratio) / ratio;
  context.drawImage(image, snap(left), snap(top), snap(size), snap(size));
}

// Its paper is left clear, so that its ink can lie over the connections that start there.
export function paintInput(picture, block, part) {
  const { side } = block.column;
  block.canvas ??= canvasOf(side, side);
  fill(block.canvas, part?.values ?? [], part?.signed ? SIGNED : INK);
  picture.context.imageSmoothingEnabled = false;
  stamp(picture, block.canvas, block.corner(0), block.size);
}

// All of a layer's maps are one image of the screen's own pixels. That is far faster than a copy for each map.
export function paintMaps({ context, ratio }, block, part) {
  block.mosaic ??= mosaicOf(block, ratio);
  const { left, top, image, pixels, places } = block.mosaic;
  const values = part?.values ?? new Int8Array(block.column.shown * block.column.side ** 2);
  const colours = SIGNED.pixels;
  for (let i = 0; i < places.length; i++)
    pixels[i] = places[i] < 0 ? GROUND.pixel : colours[values[places[i]] & 255];
  context.putImageData(image, left, top);
}

// For each pixel, the place of the value that it shows, or -1 between the maps.
function mosaicOf(block, ratio) {
  const { side, shown } = block.column;
  const corners = Array.from({ length: shown }, (_, unit) =>
    block.corner(unit).map((edge) => Math.round(edge * ratio)),
  );
  const size = Math.max(1, Math.round(block.size * ratio));
  const [left, top] = corners[0];
  const [width, height] = [0, 1].map(
    (axis) => Math.max(...corners.map((each) => each[axis])) - corners[0][axis] + size,
  );
  const within = Array.from({ length: size }, (_, pixel) => Math.floor(((pixel + 0.5) * side) / size));
  const places = new Int32Array(width * height).fill(-1);
  for (const [unit, [x, y]] of corners.entries()) {
    for (let down = 0; down < size; down++) {
      const first = (unit * side + within[down]) * side;
      places.set(
        within.map((column) => first + column),
        (y - top + down) * width + x - left,
      );
    }
  }
  const image = new ImageData(width, height);
  return { left, top, image, places, pixels: new Uint32Array(image.data.buffer) };
}

export function paintNeurons(picture, block, part) {
  block.lamps ??= new Map();
  const size = Math.round(2 * block.pitch * picture.ratio);
  for (let unit = 0; unit < block.column.shown; unit++) {
    const value = part?.values[unit] ?? 0;
    if (!block.lamps.has(value)) block.lamps.set(value, lamp(value, size));
    const corner = block.centre(unit).map((middle) => middle - block.pitch);
    stamp(picture, block.lamps.get(value), corner, 2 * block.pitch);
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
