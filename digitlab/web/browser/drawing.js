// A drawing is a plain object that is never changed:
//
//   strokes   lists of [x, y]. They keep their units whatever happens to the pad's size.
//   frame     the [left, top, right, bottom] to show, in those units
//   photo     the address of a picture that is shown in place of the strokes
//   pixels    a data-set picture, which is read in place of the strokes
//   traced    the strokes were traced from a photo
//   borrowed  an example or a data-set digit, which must not pass for the room's handwriting
//   sample    an example that nobody asked for

export const EMPTY = { strokes: [] };

const MARGIN = 0.25; // round strokes that come without a frame, as a share of their size

export const isEmpty = (drawing) => !drawing.strokes.length && !drawing.photo;

export const sameInk = (one, other) =>
  one.photo === other.photo && JSON.stringify(one.strokes) === JSON.stringify(other.strokes);

// A stroke takes its place, and is not added to it.
export const givesWay = (drawing) => Boolean(drawing.photo || drawing.sample);

// From the server's form, in which a frame is a width and a height, or is left out.
export function drawingFrom({ width, height, strokes = [], ...rest }) {
  return { ...rest, strokes, frame: width ? [0, 0, width, height] : frameRound(strokes) };
}

// What the server needs in order to read it.
export function toMessage({ strokes, pixels, traced }) {
  return pixels ? { pixels } : { strokes, traced };
}

export function bounds(strokes) {
  const points = strokes.flat();
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export function contains([left, top, right, bottom], points) {
  return points.every(([x, y]) => left <= x && x <= right && top <= y && y <= bottom);
}

function frameRound(strokes) {
  const [left, top, right, bottom] = bounds(strokes);
  const margin = MARGIN * Math.max(right - left, bottom - top) || 1;
  return [left - margin, top - margin, right + margin, bottom + margin];
}

// Fits a frame into the middle of a pad, and converts between the drawing's units and the pad's pixels.
export class Viewport {
  constructor({ width, height }, frame = [0, 0, width, height]) {
    const [left, top, right, bottom] = frame;
    this.scale = Math.min(width / (right - left), height / (bottom - top)) || 1;
    this.x = (width - (left + right) * this.scale) / 2;
    this.y = (height - (top + bottom) * this.scale) / 2;
    this.visible = [...this.toUnits([0, 0]), ...this.toUnits([width, height])];
  }

  toPixels([x, y]) {
    return [x * this.scale + this.x, y * this.scale + this.y];
  }

  // To a tenth of a pixel or so, which keeps messages short.
  toUnits([x, y]) {
    const precision = 10 ** Math.round(1 + Math.log10(this.scale));
    const round = (units) => Math.round(units * precision) / precision;
    return [round((x - this.x) / this.scale), round((y - this.y) / this.scale)];
  }
}
