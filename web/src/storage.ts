// What the browser remembers: the preferences, and each tab's copy of its unsaved edits.

const PREFIX = "qgrid:";
const COPY = "edits:";
/** Writing a copy takes time on a large map, so it waits for a pause in the painting. */
const DELAY_MS = 200;

let tab: string = Math.random().toString(36).slice(2);
/** The copies of tabs that are still open, which are theirs alone. */
let inUse: string[] = [];
let wasReloaded = false;
let waiting: (() => void) | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** A browser may refuse all storage, and then nothing is remembered. */
export async function claimTab(): Promise<void> {
  try {
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const before = sessionStorage.getItem(`${PREFIX}tab`);
    wasReloaded = before !== null && navigation?.type === "reload";
    tab = wasReloaded && before ? before : tab;
    sessionStorage.setItem(`${PREFIX}tab`, tab);
    inUse = ((await navigator.locks.query()).held ?? []).map((lock) => lock.name ?? "");
    navigator.locks.request(PREFIX + ownCopy(), () => new Promise(() => {}));
  } catch {}
  addEventListener("pagehide", flush);
  document.addEventListener("visibilitychange", flush);
}

/** The key of this tab's copy. After a reload it is the same as before. */
export function ownCopy(): string {
  return COPY + tab;
}

/** The keys of the copies that no other open tab owns. This tab's own, from before a reload, comes last. */
export function leftCopies(): string[] {
  try {
    const others = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + COPY) && !inUse.includes(key));
    const keys = others.map((key) => key.slice(PREFIX.length)).filter((key) => key !== ownCopy());
    return wasReloaded ? [...keys, ownCopy()] : keys;
  } catch {
    return [];
  }
}

export function read(key: string): string | undefined {
  try {
    return localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** With no text, it removes the key. */
export function write(key: string, text: string | undefined): void {
  if (text === undefined) {
    if (read(key) !== undefined) {
      localStorage.removeItem(PREFIX + key);
    }
    return;
  }
  try {
    localStorage.setItem(PREFIX + key, text);
  } catch {
    throw "the browser's storage is full or turned off";
  }
}

function flush(): void {
  const callback = waiting;
  waiting = undefined;
  callback?.();
}

/** Calls back shortly, or when the page is left. A later call takes the place of one that still waits. */
export function soon(callback: () => void): void {
  waiting = callback;
  clearTimeout(timer);
  timer = setTimeout(flush, DELAY_MS);
}
