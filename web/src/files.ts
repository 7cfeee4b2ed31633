// Files and links on their way in, and downloads on their way out.

import { wake } from "./page.js";

/** No saved run is larger, and the game would run out of memory before it could say so. */
const MOST_BYTES = 512 * 2 ** 20;

/** What was given under each name and is not read yet, or why it could not be had. */
const files = new Map<string, Uint8Array | string>();
/** The names of files, and links, that the user has asked to open. A link begins with `#`. */
const arrivals: string[] = [];

export function nextArrival(): string | undefined {
  return arrivals.shift();
}

export function readFile(name: string): Uint8Array | undefined {
  const file = files.get(name);
  if (typeof file === "string") {
    throw file;
  }
  return file;
}

function arrive(name: string): void {
  arrivals.push(name);
  wake();
}

async function bytesOf(blob: Blob): Promise<Uint8Array | string> {
  if (blob.size > MOST_BYTES) {
    return "it is too large to be a level or a saved run";
  }
  return blob.arrayBuffer().then(
    (buffer) => new Uint8Array(buffer),
    (error: Error) => error.message,
  );
}

async function take(file: File | undefined): Promise<void> {
  if (file) {
    const name = file.name.replace(/^#+/, "");
    files.clear();
    files.set(name, await bytesOf(file));
    arrive(name);
  }
}

export function pickFile(): void {
  const input = document.createElement("input");
  input.type = "file";
  input.addEventListener("change", () => take(input.files?.[0]));
  input.click();
}

export function listenForFiles(): void {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files[0]);
  });
  const takeLink = (): void => (location.hash.length > 1 ? arrive(location.hash) : undefined);
  addEventListener("hashchange", takeLink);
  takeLink();
}

/** Fetches the file that the query names, if it names one. Returns its address if it was there. */
export async function fetchLevel(): Promise<URL | undefined> {
  const flags = new URLSearchParams(location.search);
  const name = flags.get("lesson") ?? flags.get("resume") ?? flags.get("level") ?? "";
  // The name of a built-in level or lesson has no point or slash.
  if (!/[./]/.test(name)) {
    return undefined;
  }
  try {
    const address = new URL(name, location.href);
    if (address.origin !== location.origin) {
      throw new Error("a level or a lesson must be on the same host as this page");
    }
    const response = await fetch(address, { mode: "same-origin" });
    if (!response.ok) {
      throw new Error(`the server answered ${response.status}`);
    }
    files.set(name, await bytesOf(await response.blob()));
    return address;
  } catch (error) {
    files.set(name, (error as Error).message);
    return undefined;
  }
}

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
