// What a key stands for, and whether it is instead for the control that has the focus.

import { linkParameter } from "./link.js";

const KEYS = { z: "undo", backspace: "undo", c: "clear", delete: "clear", e: "example", enter: "send" };
const TAKES_LETTERS = "input:not([type=checkbox], [type=range]), textarea, [role=dialog], [role=menu]";
const CLOSED_LIST = "[role=combobox][aria-expanded=false]";

export const actionOf = ({ key }) => KEYS[key?.toLowerCase()];

let isTabbing = false;
addEventListener("keydown", ({ key }) => (isTabbing ||= key === "Tab"), { capture: true });
addEventListener("pointerdown", () => (isTabbing = false), { capture: true });

// A list keeps the focus after a choice. It keeps the letters too only for someone who tabbed to it, off stage.
export function isTyping({ target }) {
  if (target.matches?.(CLOSED_LIST)) return isTabbing && linkParameter("stage") !== "on";
  return Boolean(target.closest?.(TAKES_LETTERS));
}
