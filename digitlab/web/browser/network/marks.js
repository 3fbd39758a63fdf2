// Paints what the viewer has chosen or switched off, over the picture.

const CHOSEN = "#fff";
const MARKED = "#19e3b1"; // unlike any colour of the scale
const LINE_EMS = 0.14;

export function paintMarks({ context, blocks, em }, { chosen, field, off = [] }) {
  function stroke({ layer, unit }, colour, trace) {
    const block = blocks[layer + 1];
    if (!block || unit >= block.column.shown) return;
    Object.assign(context, { strokeStyle: colour, lineWidth: LINE_EMS * em });
    context.beginPath();
    trace(...block.corner(unit), block.size, block.column.side);
    context.stroke();
  }

  function cross(x, y, size) {
    context.moveTo(x, y);
    context.lineTo(x + size, y + size);
    context.moveTo(x + size, y);
    context.lineTo(x, y + size);
  }

  const outline = (x, y, size, side) => context.roundRect(x, y, size, size, side > 1 ? 0 : size);
  const pixels = (top, left, height, width) => (x, y, size, side) => {
    const pixel = size / side;
    context.rect(x + left * pixel, y + top * pixel, width * pixel, height * pixel);
  };

  for (const spot of off) stroke(spot, MARKED, cross);
  if (chosen) stroke(chosen, CHOSEN, outline);
  if (!chosen || !field) return;
  stroke(chosen, MARKED, pixels(chosen.row, chosen.column, 1, 1));
  stroke({ layer: -1, unit: 0 }, MARKED, pixels(field.top, field.left, field.height, field.width));
}
