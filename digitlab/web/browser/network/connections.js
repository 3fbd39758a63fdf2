// Paints the connections from one column to the next.

import { FULL, LINES } from "./colours.js";

const FAINTEST = 0.1;
const BRIGHTEST = 0.85;
const EMS_PER_PIXEL = 28; // of a strand's width
const STRONGEST_EMS = 0.08; // the width of the strongest connection
const STRAND_SPACING = 0.5; // of a strand's width

// Without a graphics card a line wider than a pixel is twenty times slower, so a strong one is several strands.
export function paintConnections({ context, em }, from, to, [sources, targets, strengths], opacity) {
  const width = Math.max(1, em / EMS_PER_PIXEL);
  const spacing = STRAND_SPACING * width;
  const weakestFirst = [...strengths.keys()].sort((a, b) => Math.abs(strengths[a]) - Math.abs(strengths[b]));
  context.lineWidth = width;
  for (const n of weakestFirst) {
    const share = Math.abs(strengths[n]) / FULL;
    const ends = [...from.centre(sources[n]), ...to.centre(targets[n])];
    context.strokeStyle = LINES.css[strengths[n] & 255];
    context.globalAlpha = opacity * (FAINTEST + (BRIGHTEST - FAINTEST) * share);
    const strands = Math.ceil((share ** 2 * STRONGEST_EMS * em) / spacing);
    for (let strand = 0; strand < strands; strand++) {
      const offset = spacing * (strand - (strands - 1) / 2);
      curve(
        context,
        ends.map((length) => length + offset),
        to.isWide,
      );
    }
  }
  context.globalAlpha = 1;
}

function curve(context, [x0, y0, x1, y1], isWide) {
  context.beginPath();
  context.moveTo(x0, y0);
  if (isWide) context.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
  else context.bezierCurveTo(x0, (y0 + y1) / 2, x1, (y0 + y1) / 2, x1, y1);
  context.stroke();
}
