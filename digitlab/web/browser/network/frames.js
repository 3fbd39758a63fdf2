// Unpacks what markup/network.py packs.

const NEWLINE = 10;

// From a socket's message to the frame's JSON, in which each of `columns` has its `values` as signed bytes.
export async function unpack(message) {
  const inflated = new Response(message).body.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(inflated).arrayBuffer());
  let start = bytes.indexOf(NEWLINE) + 1;
  const frame = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  for (const column of frame.columns ?? []) {
    column.values = new Int8Array(bytes.buffer, start, column.values);
    start += column.values.length;
  }
  return frame;
}
