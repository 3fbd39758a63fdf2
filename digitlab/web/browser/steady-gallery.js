// A gallery that is updated often. It holds still while the pointer is at work on it, so a click finds its tile.

import showGallery from "./gallery.js";

const HOLD_MS = 3000; // a pointer that rests longer has been left there, and must not freeze a projector

let heldUntil = 0; // for all of them, since one that grows moves those below it

export default function show(call) {
  const gallery = call.parentElement.querySelector(".dl-gallery");
  if (!gallery) return; // the page was left meanwhile
  gallery.onpointerdown = gallery.onpointermove = () => {
    heldUntil = performance.now() + HOLD_MS;
  };
  clearTimeout(gallery.timer);
  const wait = gallery.childElementCount ? heldUntil - performance.now() : 0;
  if (wait > 0) gallery.timer = setTimeout(() => show(call), wait);
  else showGallery(call);
}
