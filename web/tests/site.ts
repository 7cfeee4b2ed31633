// A plain static host with the site in a folder, and a student's hands.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";

const FOLDER = "/some/course/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml" };

export class Site {
  address = "";
  /** Files that stand beside the site's own, or in their place. */
  files = new Map<string, string | Buffer>();
  server = createServer((request, response) => {
    const path = new URL(request.url, this.address).pathname;
    const name = path.slice(FOLDER.length) || "index.html";
    const built = `../dist/${name.replace(/^app-next/, this.release)}`;
    const body = path.startsWith(FOLDER) && (this.files.get(name) ?? (existsSync(built) && readFileSync(built)));
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "text/plain" }).end(body || "");
  });
  release = readFileSync("../dist/index.html", "utf8").match(/app-\d+/)[0];

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }
}

export const test = base.extend<{ site: Site }>({
  site: async ({ context }, use) => {
    const site = new Site();
    await new Promise<void>((resolve) => site.server.listen(0, "127.0.0.1", resolve));
    site.address = `http://127.0.0.1:${(site.server.address() as AddressInfo).port}${FOLDER}`;
    const strays: string[] = [];
    context.on("request", (request) => {
      if (request.url().startsWith("http") && !request.url().startsWith(site.address)) {
        strays.push(request.url());
      }
    });
    await use(site);
    site.stop();
    expect(strays).toEqual([]);
  },
});

/** The terminal program's output. */
export function qgrid(...words: string[]): string {
  return execFileSync(process.env.QGRID ?? "../target/debug/qgrid", words, { encoding: "utf8", stdio: "pipe" });
}

export async function open(page: Page, address: string) {
  await page.goto(address);
  await expect(page.locator("#cover")).toBeHidden();
  await frames(page);
}

/** Waits until the game has had time to draw what was just done. */
export function frames(page: Page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 6; frame++) {
      await new Promise(requestAnimationFrame);
    }
  });
}

export async function press(page: Page, keys: string) {
  for (const key of keys.split(" ")) {
    await page.keyboard.press(key);
    await frames(page);
  }
}

/** The canvas has no elements, so its buttons are found by their places. */
export async function click(page: Page, ...places: [number, number][]) {
  for (const [x, y] of places) {
    await page.mouse.move(x, y);
    await frames(page);
    await page.mouse.click(x, y);
    await frames(page);
  }
}

export async function downloaded(page: Page, act: () => Promise<void>): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export async function drop(page: Page, name: string, contents: string | Buffer) {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
      document.getElementById("qgrid").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, Buffer.from(contents).toString("base64")],
  );
}
