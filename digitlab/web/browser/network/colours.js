// The lab's diverging scale, blue against and orange for, as light on a dark ground.

export const FULL = 127; // the largest value in a frame
export const POSITIVE = "255 150 50";
export const NEGATIVE = "60 150 255";

const UNLIT = [17, 23, 40];
const WARM = [UNLIT, [88, 34, 66], [208, 82, 24], [255, 164, 44], [255, 246, 208]];
const COOL = [UNLIT, [24, 58, 122], [32, 108, 204], [88, 174, 255], [214, 240, 255]];
const WHITE = [UNLIT, [255, 255, 255]];

function mix(stops, share) {
  const place = Math.min(share, 1) * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  return stops[index].map((low, channel) => Math.round(low + (stops[index + 1][channel] - low) * (place - index)));
}

// A colour for each signed byte, to be looked up by `value & 255`.
function scale(positive, negative, gamma) {
  const colours = Array.from({ length: 256 }, (_, byte) =>
    byte <= FULL ? mix(positive, (byte / FULL) ** gamma) : mix(negative, ((256 - byte) / FULL) ** gamma),
  );
  const bytes = Uint8Array.from(colours.flatMap((colour) => [...colour, 255]));
  return { css: colours.map((colour) => `rgb(${colour.join(" ")})`), pixels: new Uint32Array(bytes.buffer) };
}

export const SIGNED = scale(WARM, COOL, 0.7); // most activations are far below their layer's largest
export const INK = scale(WHITE, COOL, 1);
export const LINES = scale([[235, 110, 40], [255, 160, 50], [255, 214, 130]], [[40, 110, 230], [60, 150, 255], [140, 205, 255]], 1);

// Sets a canvas's pixels, row by row.
export function fill(canvas, values, { pixels } = SIGNED) {
  const context = canvas.getContext("2d");
  const image = context.createImageData(canvas.width, canvas.height);
  const target = new Uint32Array(image.data.buffer);
  for (let i = 0; i < values.length; i++) target[i] = pixels[values[i] & 255];
  context.putImageData(image, 0, 0);
}
