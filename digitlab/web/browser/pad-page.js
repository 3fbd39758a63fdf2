// The light page /pad.

import { Board } from "./board.js";
import { LivePad } from "./live-pad.js";

const { signal } = new AbortController(); // the pad lasts as long as the page
new Board(document.querySelector(".dl-board"), signal);
new LivePad(document.querySelector(".dl-pad"), signal).start();

// Only this page may be shown in another site's frame.
if (window.top !== window) {
  for (const link of document.querySelectorAll("nav a")) link.target = "_blank";
}
