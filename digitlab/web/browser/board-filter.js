// Which models this viewer sees. The address holds the choice: `show=families`, `show=8x8` or `models=ID,ID`.

import { linkParameter, setLinkParameters } from "./link.js";

const PRESETS = new Map([
  ["all", () => true],
  ["families", (row) => row === row.parentElement.querySelector("[data-model]")],
  ["8x8", (row) => row.dataset.side === "8"],
]);
const OWN_PICK = "pick";

export const filteredOutIds = () =>
  Array.from(document.querySelectorAll(".dl-board [data-model][hidden]"), (row) => row.dataset.model);

export class BoardFilter {
  isPicking = false; // every row is in view, each with a checkbox

  constructor(board, onChange, signal) {
    Object.assign(this, { board, onChange });
    this.select = board.querySelector("select");
    this.pickButton = board.querySelector(".dl-pick");
    this.notice = board.querySelector(".dl-notice");
    this.untickButton = board.querySelector(".dl-untick");
    this.untickButton.onclick = () => setLinkParameters({ models: "" });
    this.pickButton.onclick = () => {
      this.isPicking = !this.isPicking;
      this.apply();
    };
    board.onchange = ({ target }) => this.choose(target === this.select ? target.value : OWN_PICK);
    addEventListener("popstate", () => this.apply(), { signal });
  }

  get rows() {
    return [...this.board.querySelectorAll("[data-model]")];
  }

  choose(name) {
    this.isPicking = name === OWN_PICK;
    const ticked = this.rows
      .filter((row) => row.querySelector("input").checked)
      .map((row) => row.dataset.model);
    if (this.isPicking) setLinkParameters({ show: null, models: ticked.join() });
    else setLinkParameters({ show: name === "all" ? null : name, models: null });
  }

  apply() {
    const { board, rows } = this;
    const preset = linkParameter("show") ?? "all";
    const picked = linkParameter("models")?.split(",").filter(Boolean);
    const isWanted = picked
      ? (row) => picked.includes(row.dataset.model)
      : (PRESETS.get(preset) ?? PRESETS.get("all"));
    if (!picked) this.isPicking = false;

    for (const row of rows) {
      row.querySelector("input").checked = isWanted(row);
      row.hidden = !isWanted(row) && !this.isPicking;
    }
    for (const family of board.querySelectorAll(".dl-family")) {
      family.hidden = !family.querySelector("[data-model]:not([hidden])");
    }
    const count = rows.filter((row) => !row.hidden).length;
    board.style.setProperty("--rows", Math.max(count, 1));
    board.classList.toggle("dl-picking", this.isPicking);
    this.select.value = picked ? OWN_PICK : PRESETS.has(preset) ? preset : "all";
    this.untickButton.hidden = !this.isPicking;
    this.pickButton.hidden = !picked;
    this.pickButton.textContent = this.isPicking ? "Done" : "Change";

    const known = new Set(picked ? rows.map((row) => row.dataset.model) : PRESETS.keys());
    const missing = (picked ?? [preset]).filter((name) => !known.has(name));
    if (missing.length)
      this.notice.textContent = `The link names “${missing.join(", ")}”, which is not available here.`;
    else this.notice.textContent = count ? "" : "No model on the board fits this choice.";
    this.onChange();
  }
}
