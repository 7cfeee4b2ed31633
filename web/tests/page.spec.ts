import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { click, frames, open, press, test } from "./site";

const STEP_BUTTON: [number, number] = [458, 19];
const NAME_FIELD: [number, number] = [1150, 481];
const LOOK_MENU: [number, number] = [168, 19];
const DARK: [number, number] = [188, 77];

test("the keys work without a first click, and a screen reader is told of the step", async ({ page, site }) => {
  await open(page, `${site.address}?level=cliff&alpha=0.5&paused`);
  await expect(page).toHaveTitle("Cliff - paused at episode 1, step 0 - qgrid");
  await press(page, "ArrowUp");
  await expect(page).toHaveTitle("Cliff - paused at episode 1, step 1 - qgrid");
  // A step costs 1, and the table begins at 0.
  await expect(page.getByRole("status")).toContainText(/went from 0 to .0\.5/);
  await press(page, "n n b");
  await expect(page).toHaveTitle(/step 2 /);
  await press(page, "Space");
  await expect(page).toHaveTitle("Cliff - qgrid");
});

test("the browser keeps its own keys", async ({ page, site }) => {
  await open(page, `${site.address}?paused`);
  await page.evaluate(() => addEventListener("keydown", (event) => (self.taken = event.defaultPrevented)));
  const keys = { F5: false, "Control+r": false, "Control+-": false, "Alt+ArrowLeft": false, "Control+z": true };
  for (const [key, isTaken] of Object.entries(keys)) {
    await press(page, key);
    expect(await page.evaluate(() => self.taken), key).toBe(isTaken);
  }
  await expect(page).toHaveTitle(/episode 1, step 0 /);
});

test("a click steps", async ({ page, site }) => {
  await open(page, `${site.address}?paused`);
  await click(page, STEP_BUTTON);
  await expect(page).toHaveTitle(/step 1 /);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 });

  test("it uses every pixel, and a tap steps", async ({ page, site }) => {
    await open(page, `${site.address}?paused`);
    expect(await page.locator("canvas").evaluate((it) => it.width)).toBe(780);
    await page.touchscreen.tap(96, 49);
    await expect(page).toHaveTitle(/step 1 /);
  });
});

test.describe("on a tablet", () => {
  test.use({ hasTouch: true });

  test("the screen's keyboard types into the editor", async ({ page, site }) => {
    await open(page, `${site.address}?paused`);
    await press(page, "4");
    await page.touchscreen.tap(...NAME_FIELD);
    await expect(page.getByRole("textbox")).toBeFocused();
    await page.keyboard.insertText(" é!");
    await press(page, "Backspace Enter 1");
    await expect(page).toHaveTitle(/^Classic é - /);
  });
});

test("it fills the tab at any size", async ({ page, site }) => {
  await open(page, `${site.address}?paused`);
  await page.setViewportSize({ width: 900, height: 1000 });
  await expect.poll(() => page.locator("canvas").evaluate((it) => [it.width, it.height])).toEqual([900, 1000]);
});

test("the theme survives a reload", async ({ page, site }) => {
  const backdrop = () => page.screenshot({ clip: { x: 20, y: 300, width: 20, height: 20 } });
  await open(page, `${site.address}?paused`);
  const light = await backdrop();
  await click(page, LOOK_MENU, DARK);
  const dark = await backdrop();
  expect(dark).not.toEqual(light);
  await open(page, page.url());
  expect(await backdrop()).toEqual(dark);
});

test("a paused game draws nothing", async ({ page, site }) => {
  await open(page, `${site.address}?paused`);
  const draws = () =>
    page.evaluate(async () => {
      const [gl, count] = [document.querySelector("canvas").getContext("webgl2"), { calls: 0 }];
      gl.useProgram = (program) => {
        count.calls++;
        WebGL2RenderingContext.prototype.useProgram.call(gl, program);
      };
      await new Promise((resolve) => setTimeout(resolve, 1500));
      return count.calls;
    });
  await expect.poll(draws).toBe(0);
  await press(page, "Space");
  await expect.poll(draws).toBeGreaterThan(0);
});

test("without WebGL 2 it says so", async ({ page, site }) => {
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(site.address);
  await expect(page.getByRole("alert")).toContainText("needs WebGL 2");
});

test("it says so when the graphics are lost", async ({ page, site }) => {
  await open(page, `${site.address}?paused`);
  await page
    .locator("canvas")
    .evaluate((it) => it.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  await expect(page.getByRole("alert")).toContainText("Reload the page");
});

test("after one visit it takes up a new release, and works offline", async ({ page, site }) => {
  const isKept = (release: string) =>
    expect.poll(() => page.evaluate((url) => caches.match(url).then(Boolean), `${release}/qgrid_bg.wasm`)).toBe(true);
  await open(page, `${site.address}?paused`);
  await isKept(site.release);

  for (const name of ["index.html", "service-worker.js"]) {
    site.files.set(name, readFileSync(`../dist/${name}`, "utf8").replaceAll(site.release, "app-next"));
  }
  await open(page, `${site.address}?paused`);
  await expect(page.locator("script")).toHaveAttribute("src", "app-next/main.js");
  await isKept("app-next");

  site.stop();
  await open(page, `${site.address}?level=cliff&paused`);
  await expect(page.locator("script")).toHaveAttribute("src", "app-next/main.js");
  await press(page, "n");
  await frames(page);
  await expect(page).toHaveTitle("Cliff - paused at episode 1, step 1 - qgrid");
});
