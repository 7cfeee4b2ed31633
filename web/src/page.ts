// The page around the canvas: its cover, its title, its address, and what it tells a screen reader.

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export const canvas: HTMLCanvasElement = element("qgrid");

let wakeGame: () => void = () => {};
let hasFailed = false;

/** A paused game sleeps until it is woken. */
export function wake(): void {
  wakeGame();
}

export function onWake(callback: () => void): void {
  wakeGame = callback;
}

/** The game has drawn its first frame. */
export function started(): void {
  element("cover").hidden = !hasFailed;
  // bevy_egui's own field for touch screens would take the keys away from the canvas.
  document.getElementById("egui_text_agent")?.remove();
  canvas.focus();
  performance.mark("first frame");
  dispatchEvent(new Event("started"));
}

/** Covers the game with the first reason why it cannot go on. */
export function fail(reason: string): void {
  if (!hasFailed) {
    hasFailed = true;
    element("cover").hidden = false;
    element("loaded").hidden = true;
    element("failure").textContent = reason;
  }
}

export function setTitle(title: string): void {
  document.title = title;
}

export function announce(text: string): void {
  element("explanation").textContent = text;
}

/** The names and values of the query, in turn. */
export function query(): string[] {
  return [...new URLSearchParams(location.search)].flat();
}

/** Replaces the query and the fragment in the address bar, and returns the whole address. */
export function showAddress(ending: string): string {
  const address = location.origin + location.pathname + ending;
  history.replaceState(null, "", address);
  return address;
}
