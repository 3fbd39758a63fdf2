// The keys that change the address: S, and Page Up and Page Down, which a presenter's clicker sends.
//
// This outlives each page, so that it also hears the presses between two of them. Those wait until the next
// page has come, because Streamlit mixes up the addresses of two changes of page that overlap.

import { isTyping } from "../keys.js";
import { linkParameter } from "../link.js";

const TURNS = { PageUp: -1, PageDown: 1 };
// A list keeps the focus after a choice, and must not keep the clicker once it has closed.
const TAKES_TURNS = "[role=combobox][aria-expanded=true], textarea, [role=dialog], [role=menu]";
const LONGEST_WAIT_MS = 5000; // for a page that may never come

let stage = null;
let waitingTurns = 0;
let isToggleWaiting = false;
let leftAt = Number.NEGATIVE_INFINITY;

const isBetweenPages = () => performance.now() - leftAt < LONGEST_WAIT_MS;

export function arrive(newStage) {
  stage = newStage;
  leftAt = Number.NEGATIVE_INFINITY;
  act();
}

function act() {
  if (stage.turn(waitingTurns)) {
    leftAt = performance.now();
  } else if (isToggleWaiting) {
    isToggleWaiting = false;
    stage.toggle();
  }
  waitingTurns = 0;
}

function pressKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  if (!isBetweenPages() && (!stage || stage.signal.aborted)) return;
  const turns = linkParameter("stage") === "on" && !event.target.closest?.(TAKES_TURNS) && TURNS[event.key];
  if (turns) waitingTurns += turns;
  else if (event.key?.toLowerCase() === "s" && !isTyping(event)) isToggleWaiting = !isToggleWaiting;
  else return;
  event.preventDefault();
  if (event.target.matches?.("main")) event.target.blur(); // or the whole page gets a focus ring
  if (!isBetweenPages()) act();
}

addEventListener("keydown", pressKey, { capture: true });
