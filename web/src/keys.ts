// The keyboard: which keys are the game's, the clipboard, and the keyboard of a touch screen.

import { canvas, element } from "./page.js";

/** A touch screen shows its keyboard only for a real text field. What is typed there is passed on to the canvas. */
const field = element<HTMLTextAreaElement>("typing");
/** Backspace needs something to delete. */
const PADDING = " ".repeat(64);

let typed = PADDING;
let pasted: string | undefined;
let isTyping = false;
let usesTouch = false;

function send(type: "keydown" | "keyup", key: string, code: string): void {
  canvas.dispatchEvent(new KeyboardEvent(type, { key, code }));
}

function press(key: string): void {
  send("keydown", key, "F24");
  send("keyup", key, "F24");
}

function takeFocus(): void {
  const target = isTyping && usesTouch ? field : canvas;
  if (document.activeElement !== target) {
    field.value = typed = PADDING;
    target.focus({ preventScroll: true });
  }
}

/** Whether one of the game's text fields has the keys. */
export function setTyping(now: boolean): void {
  isTyping = now;
  takeFocus();
}

export function pastedText(): string | undefined {
  return pasted;
}

/** Returns whether there is a clipboard. A page served without HTTPS has none. */
export function copyText(text: string): boolean {
  navigator.clipboard?.writeText(text).catch(() => {});
  return navigator.clipboard !== undefined;
}

/** Reload, zoom, history, the function keys and the rest stay the browser's. */
function isGames({ key, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) {
    const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "");
    return !altKey && ["S", "O", "Z", "Y", "A"].includes(letter);
  }
  return !altKey && (key.length === 1 || /^(Arrow|Page|Home|F1$|Backspace)/.test(key) || (key === "Tab" && isTyping));
}

function passOnTyping(): void {
  const [before, now] = [[...typed], [...field.value]];
  const changed = before.findIndex((symbol, index) => symbol !== now[index]);
  const kept = changed < 0 ? before.length : changed;
  for (const key of [...before.slice(kept).fill("Backspace"), ...now.slice(kept)]) {
    press(key === "\n" ? "Enter" : key);
  }
  field.value ||= PADDING;
  typed = field.value;
}

export function listenForKeys(): void {
  const capture = { capture: true };
  addEventListener(
    "keydown",
    (event) => {
      if (!event.isTrusted) {
        return;
      }
      // The text of a paste comes with its own event.
      if ((event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === "v") {
        return event.stopPropagation();
      }
      if (event.target === field && (event.key.length === 1 || /^(Backspace|Enter|Unidentified)$/.test(event.key))) {
        return;
      }
      if (isGames(event)) {
        event.preventDefault();
      }
      if (event.target !== canvas && event.key !== "Tab") {
        send("keydown", event.key, event.code);
      }
    },
    capture,
  );
  addEventListener("keyup", (event) => event.target !== canvas && send("keyup", event.key, event.code));
  addEventListener("paste", (event) => {
    if (event.target !== field) {
      pasted = event.clipboardData?.getData("text").replaceAll("\r\n", "\n");
      send("keydown", "Control", "F23");
      press("v");
      send("keyup", "Control", "F23");
    }
  });
  field.addEventListener("input", passOnTyping);
  // To the game, the field is part of the canvas.
  addEventListener("blur", (event) => event.relatedTarget === field && event.stopPropagation(), capture);

  canvas.addEventListener("pointerdown", (event) => {
    usesTouch = event.pointerType === "touch";
  });
  canvas.addEventListener("touchend", (event) => {
    // The click that would follow takes the focus. And iOS shows its keyboard only in answer to a touch.
    event.preventDefault();
    field.blur();
    takeFocus();
  });
  canvas.addEventListener("wheel", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
