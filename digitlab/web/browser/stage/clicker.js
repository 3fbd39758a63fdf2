// Page Up and Page Down, which are what a presenter's clicker sends.
//
// This outlives each page, so that it also hears the presses between two of them. Those wait until the next
// page has come, because Streamlit mixes up the addresses of two changes of page that overlap.

import { linkParameter } from "../link.js";

const TURNS = { PageUp: -1, PageDown: 1 };
// A list keeps the focus after a choice, and must not keep the clicker once it has closed.
const TAKES_TURNS = "[role=combobox][aria-expanded=true], textarea, [role=dialog], [role=menu]";
const LONGEST_WAIT_MS = 5000; // for a page that may never come

let stage = null;
let waitingTurns = 0;
let leftAt = Number.NEGATIVE_INFINITY;

const isBetweenPages = () => performance.now() - leftAt < LONGEST_WAIT_MS;

export function arrive(newStage) {
  stage = newStage;
  leftAt = Number.NEGATIVE_INFINITY;
  turn();
}

function turn() {
  if (stage.turn(waitingTurns)) leftAt = performance.now();
  waitingTurns = 0;
}

function pressKey(event) {
  if (!(event.key in TURNS) || event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  const isOnStage = isBetweenPages() || (stage && !stage.signal.aborted && linkParameter("stage") === "on");
  if (!isOnStage || event.target.closest?.(TAKES_TURNS)) return;
  event.preventDefault();
  if (event.target.matches?.("main")) event.target.blur(); // or the whole page gets a focus ring
  waitingTurns += TURNS[event.key];
  if (!isBetweenPages()) turn();
}

addEventListener("keydown", pressKey, { capture: true });
