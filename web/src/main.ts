// Loads the game, and says so in words if it cannot run.

import { fetchLevel, listenForFiles } from "./files.js";
import { prepareWorkers } from "./jobs.js";
import { listenForKeys } from "./keys.js";
import { canvas, element, fail } from "./page.js";
import load from "./qgrid.js";
import { claimTab } from "./storage.js";

const RELOAD = "Reload the page to go on; your unsaved edits are kept.";

/** The game's code, which moves the progress bar as it comes in. */
async function fetchGame(): Promise<Response> {
  const response = await fetch(new URL("qgrid_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status}`);
  }
  const bar = element<HTMLProgressElement>("loaded");
  // The length that the server gives may be that of a compressed file.
  bar.max = Number(document.body.dataset.bytes);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      bar.value += chunk.length;
      controller.enqueue(chunk);
    },
  });
  // Not every host knows this type, and compiling while loading needs it.
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

async function keepForOffline(level: Promise<URL | undefined>): Promise<void> {
  await navigator.serviceWorker.register("service-worker.js");
  const { scope } = await navigator.serviceWorker.ready;
  const [address, release] = [await level, new URL(".", import.meta.url).href.slice(scope.length, -1)];
  if (address) {
    await (await caches.open(scope + release)).add(address);
  }
}

async function main(): Promise<void> {
  if (!document.createElement("canvas").getContext("webgl2")) {
    return fail(
      "qgrid needs WebGL 2, and this browser has none or has it turned off. Try a current Firefox or Chrome.",
    );
  }
  canvas.addEventListener("webglcontextlost", () =>
    fail(`The browser took the graphics away from this tab. ${RELOAD}`),
  );
  addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError) {
      fail(`qgrid stopped, perhaps for lack of memory (${event.error.message}). ${RELOAD}`);
    }
  });
  // Under an emulated pixel ratio this size is wrong. Without it, winit works the size out from the ratio.
  Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  listenForKeys();
  listenForFiles();
  const level = fetchLevel();
  // A page served without HTTPS has no service worker, and only works online.
  addEventListener("started", () => keepForOffline(level).catch(() => {}));
  const [game] = await Promise.all([fetchGame(), level, claimTab(), prepareWorkers()]);
  await load({ module_or_path: game });
}

main().catch((error: Error) => fail(`qgrid could not be loaded: ${error.message}.`));
