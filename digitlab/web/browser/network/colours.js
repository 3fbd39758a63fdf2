// The lab's diverging scale, blue against and orange for, as light on a dark ground.

export const FULL = 127; // the largest value in a frame
export const POSITIVE = "255 150 50";
export const NEGATIVE = "60 150 255";

// Each is a list of evenly spaced colours, from zero to the end of the scale: red, green, blue and opacity.
const parse = (colours) =>
  colours.split(" ").map((hex) =>
    hex
      .padEnd(9, "f")
      .match(/\w\w/g)
      .map((pair) => parseInt(pair, 16)),
  );
const WARM = parse("#141b30 #5c2150 #d8481f #ffa42c #fff8d6");
const COOL = parse("#141b30 #183a7a #206ccc #58aeff #d6f0ff");
const WHITE = parse("#ffffff00 #ffffff");
const WARM_LINES = parse("#f07428 #ffa032 #ffd682");
const COOL_LINES = parse("#286ee6 #3c96ff #8ccdff");

function mix(stops, share) {
  const place = Math.min(share, 1) * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  return stops[index].map((low, channel) =>
    Math.round(low + (stops[index + 1][channel] - low) * (place - index)),
  );
}

// A colour for each signed byte, to be looked up by `value & 255`.
function scale(positive, negative, gamma) {
  const colours = Array.from({ length: 256 }, (_, byte) =>
    byte <= FULL ? mix(positive, (byte / FULL) ** gamma) : mix(negative, ((256 - byte) / FULL) ** gamma),
  );
  const css = colours.map(([red, green, blue]) => `rgb(${red} ${green} ${blue})`);
  return { css, pixels: new Uint32Array(Uint8Array.from(colours.flat()).buffer) };
}

export const SIGNED = scale(WARM, COOL, 0.8); // most activations are far below their layer's largest
export const INK = scale(WHITE, COOL, 1);
export const LINES = scale(WARM_LINES, COOL_LINES, 1);

const ground = parse("#070a12");
export const GROUND = { css: "#070a12", pixel: new Uint32Array(Uint8Array.from(...ground).buffer)[0] };

// Sets a canvas's pixels, row by row.
export function fill(canvas, values, { pixels } = SIGNED) {
  const context = canvas.getContext("2d");
  const image = context.createImageData(canvas.width, canvas.height);
  const target = new Uint32Array(image.data.buffer);
  for (let i = 0; i < values.length; i++) target[i] = pixels[values[i] & 255];
  context.putImageData(image, 0, 0);
}
