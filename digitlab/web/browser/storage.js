// What a tab keeps over a reload. Where storage is blocked or full, it is kept until the reload only.

const PREFIX = "digitlab:";
const inMemory = new Map();

export function recall(name) {
  if (inMemory.has(name)) return inMemory.get(name);
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function store(name, value) {
  inMemory.set(name, value);
  try {
    sessionStorage.removeItem(PREFIX + name); // or a value that does not fit would leave an older one
    sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // The copy in memory will do.
  }
}
