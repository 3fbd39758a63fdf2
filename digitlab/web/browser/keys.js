// What a key stands for, and whether it is instead for the control that has the focus.

import { linkParameter } from "./link.js";

const KEYS = { z: "undo", backspace: "undo", c: "clear", delete: "clear", e: "example", enter: "send" };
const TAKES_LETTERS = "input:not([type=checkbox], [type=range]), textarea, [role=dialog], [role=menu]";
const CLOSED_LIST = "[role=combobox][aria-expanded=false]";

export const actionOf = ({ key }) => KEYS[key?.toLowerCase()];

// A list keeps the focus after a choice. On stage it must not keep the presenter's keys too.
export function isTyping({ target }) {
  if (linkParameter("stage") === "on" && target.matches?.(CLOSED_LIST)) return false;
  return Boolean(target.closest?.(TAKES_LETTERS));
}
