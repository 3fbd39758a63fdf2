// Where each unit of a network goes. Layers follow one another along the longer side of the picture.
//
// "Along" is the direction of the flow, and "across" is the other. A column's units stand in lanes that run
// across. Lengths given as constants are in ems.

const TITLE_ROOM = { wide: 3.3, tall: 5 };
const OUTPUT_LENGTH = { wide: 7.6, tall: 3.6 };
const MARGIN = 0.9;
const LARGEST_NEURON = 2.6;
const LARGEST_INPUT = 22;
const MAP_GROWTH = { wide: 0.55, tall: 0.3 }; // a map's size grows as this power of its side, so that small ones stay legible
const NEURON_SIZE = { wide: 1.8, tall: 0.62 };
const INPUT_SIZE = { wide: 20, tall: 4 };
const GAP_SHARE = 0.1; // of a map's size
const GUTTER_SHARES = { Input: 0, Pool: 0.55, Scale: 0.55, Dense: 2.2, Output: 2.2 }; // of the space before a column
const NARROWEST_WIDE = 44; // with less width than this, or than height, the flow is downwards
const NARROWING = 0.34;
const SEARCH_STEPS = 16;

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// One column, placed.
class Block {
  constructor(column, pitch, room, isWide) {
    Object.assign(this, { column, pitch, isWide });
    this.lanes = Math.ceil(column.shown / Math.max(1, Math.floor(room / pitch + 1e-6)));
    this.perLane = Math.ceil(column.shown / this.lanes);
    this.length = this.lanes * pitch;
    this.breadth = this.perLane * pitch;
    this.size = column.kind === "maps" ? pitch - Math.max(1.5, GAP_SHARE * pitch) : pitch;
  }

  // The top left corner of a unit's square.
  corner(unit) {
    const along = this.along + Math.floor(unit / this.perLane) * this.pitch;
    const across = this.across + (unit % this.perLane) * this.pitch;
    return this.isWide ? [along, across] : [across, along];
  }

  // The middle of one value, given its place in the column's flattened maps.
  centre(place) {
    const { side } = this.column;
    const [left, top] = this.corner(Math.floor(place / side ** 2));
    const pixel = this.size / side;
    return [left + ((place % side) + 0.5) * pixel, top + ((Math.floor(place / side) % side) + 0.5) * pixel];
  }

  // The {unit, row, column} at a point, if any.
  at(x, y) {
    const [along, across] = this.isWide
      ? [x - this.along, y - this.across]
      : [y - this.along, x - this.across];
    if (along < 0 || along >= this.length || across < 0 || across >= this.breadth) return null;
    const lane = Math.min(Math.floor(along / this.pitch), this.lanes - 1);
    const unit = lane * this.perLane + Math.floor(across / this.pitch);
    if (unit >= this.column.shown) return null;
    const { side } = this.column;
    const [left, top] = this.corner(unit);
    const pixel = (offset) => Math.min(Math.floor((offset / this.size) * side), side - 1);
    return { unit, row: pixel(y - top), column: pixel(x - left) };
  }
}

export function place(columns, width, height, em) {
  const isWide = width > Math.max(height, NARROWEST_WIDE * em);
  const shape = isWide ? "wide" : "tall";
  const length = (isWide ? width : height) - 2 * MARGIN * em;
  const room = (isWide ? height : width) - (TITLE_ROOM[shape] + MARGIN) * em;

  function block(column, scale) {
    const inOneLane = Math.min(room / column.shown, LARGEST_NEURON * em, length / columns.length / 2);
    const pitch = {
      input: Math.min(scale * INPUT_SIZE[shape], LARGEST_INPUT * em, 0.75 * room),
      maps: Math.min(scale * column.side ** MAP_GROWTH[shape], room / Math.min(column.shown, isWide ? 4 : 8)),
      neurons: Math.min(Math.max(scale * NEURON_SIZE[shape], inOneLane), Math.max(inOneLane, 1.15 * em)),
      outputs: Math.min(room / column.shown, 1.3 * LARGEST_NEURON * em),
    }[column.kind];
    if (column.kind === "maps" && isWide) return filledBlock(column, pitch);
    const made = new Block(column, pitch, room, isWide);
    if (column.kind === "outputs") made.length = Math.max(OUTPUT_LENGTH[shape] * em, pitch);
    return made;
  }

  // Maps that need several lanes grow to fill them. Later layers get less room, so the network narrows.
  function filledBlock(column, pitch) {
    const breadth = room * (1 - (NARROWING * (columns.indexOf(column) - 1)) / (columns.length - 2));
    const { lanes, perLane } = new Block(column, pitch, breadth, isWide);
    return new Block(column, lanes > 1 ? breadth / perLane : pitch, breadth, isWide);
  }

  // The largest scale that leaves room for the connections. A deep network has to do with less.
  const filled = length * Math.min(0.45 + 0.029 * columns.length, 0.76) * (isWide ? 1 : 1.17);
  const total = (blocks) => sum(blocks.map((each) => each.length));
  let [low, high] = [0.05, 8 * em];
  for (let step = 0; step < SEARCH_STEPS; step++) {
    const middle = (low + high) / 2;
    if (total(columns.map((column) => block(column, middle))) > filled) high = middle;
    else low = middle;
  }
  const blocks = columns.map((column) => block(column, low));

  const shares = columns.map((column) => GUTTER_SHARES[column.title] ?? 1);
  const gutters = shares.map((share) => (share * (length - total(blocks))) / sum(shares));
  let along = MARGIN * em;
  blocks.forEach((each, index) => {
    along += gutters[index];
    const beside = gutters.slice(Math.max(index, 1), index + 2);
    Object.assign(each, { along, across: TITLE_ROOM[shape] * em + (room - each.breadth) / 2 });
    each.room = each.length + sum(beside) / beside.length; // for its title
    along += each.length;
  });
  return blocks;
}
