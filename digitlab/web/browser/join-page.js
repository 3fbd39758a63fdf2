// The light page /join.

import { ClassPad } from "./class-pad.js";

const { signal } = new AbortController(); // the pad lasts as long as the page
new ClassPad(document.querySelector(".dl-pad"), signal).start();
