// What a tab keeps over a reload, or with ALL_TABS what the browser's tabs share.
// Where storage is blocked or full, it is kept until the reload only.

export const ALL_TABS = "localStorage";
const THIS_TAB = "sessionStorage";
const PREFIX = "digitlab:";
const inMemory = new Map();

// Back may revive a page as it was left, knowing nothing of what later pages stored.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

export function recall(name, place = THIS_TAB) {
  if (inMemory.has(name)) return inMemory.get(name);
  try {
    return JSON.parse(window[place].getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function store(name, value, place = THIS_TAB) {
  inMemory.set(name, value);
  try {
    window[place].removeItem(PREFIX + name); // or a value that does not fit would leave an older one
    window[place].setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // The copy in memory will do.
  }
}
