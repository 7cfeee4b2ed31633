import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { click, downloaded, drop, frames, open, press, qgrid, test } from "./site";

const FILE_MENU: [number, number] = [26, 19];
const SAVE_RUN: [number, number] = [50, 155];
const COPY_LINK: [number, number] = [50, 181];
const EXPORT_TABLE: [number, number] = [1188, 533];
const A_CELL: [number, number] = [435, 280];
const LEVEL = `// Mine.\n(name: "<b>Mine</b>", map: ["S..", "..G"])\n`;

function saveBy(page: Page, ...places: [number, number][]) {
  return downloaded(page, async () => {
    await click(page, ...places);
    await press(page, "Enter");
  });
}

const table = (...words: string[]) => JSON.parse(qgrid("train", ...words, "--json")).q;

for (const flags of [
  { algorithm: "q-learning" },
  { algorithm: "expected-sarsa", exploration: "softmax", temperature: "0.3", "alpha-decay": "0.997" },
  { algorithm: "prioritized-sweeping", "epsilon-decay": "0.99" },
]) {
  test(`${flags.algorithm} gives the terminal's table, and its saved run goes on there`, async ({ page, site }) => {
    const settings = { ...flags, seed: "7", episodes: "300" };
    await open(page, `${site.address}?level=frozen-lake&paused&${new URLSearchParams(settings)}`);
    await press(page, "f Space");
    await expect(page).toHaveTitle(/paused at episode 300,/);
    const words = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
    const saved = await saveBy(page, FILE_MENU, SAVE_RUN);
    expect(table("--resume", saved, "--episodes", "1")).toEqual(table("frozen-lake", ...words.with(-1, "301")));
  });
}

test("a run that the terminal saved opens by a drop", async ({ page, site }) => {
  const path = test.info().outputPath("cliff.qrun");
  qgrid("train", "cliff", "--episodes", "40", "--save", path);
  await open(page, `${site.address}?paused`);
  await drop(page, "cliff.qrun", readFileSync(path));
  await expect(page).toHaveTitle(/^Cliff - paused at episode 4[01],/);
});

test("a level opens by the picker, its words stay text, and it downloads as it was", async ({ page, site }) => {
  // The browser needs a moment before it hands its pickers over, and the game could be quicker than that.
  const picking = page.waitForEvent("filechooser");
  await open(page, `${site.address}?paused`);
  await press(page, "Control+o");
  const picker = await picking;
  await picker.setFiles({ name: "mine.ron", mimeType: "text/plain", buffer: Buffer.from(LEVEL) });
  await expect(page).toHaveTitle(/^<b>Mine<\/b> - /);
  await expect(page.locator("b")).toHaveCount(0);
  expect(readFileSync(await downloaded(page, () => press(page, "Control+s")), "utf8")).toBe(LEVEL);
});

test("the query names a level beside the page, but never one on another host", async ({ page, site }) => {
  site.files.set("week-3/mine.ron", LEVEL);
  await open(page, `${site.address}?level=week-3/mine.ron&paused`);
  await expect(page).toHaveTitle(/^<b>Mine/);
  await open(page, `${site.address}?level=${site.address.replace("127.0.0.1", "localhost")}week-3/mine.ron`);
  await expect(page).toHaveTitle(/^Classic - paused/);
});

test("a link leads to the very same step", async ({ page, context, site }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, `${site.address}?level=frozen-lake&algorithm=sarsa&initial-q=1&paused`);
  await press(page, "e e ArrowDown n");
  await click(page, FILE_MENU, COPY_LINK);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link.split("#")[0]).toBe(site.address);
  const seen = [await page.title(), await page.getByRole("status").textContent()];

  const other = await context.newPage();
  await open(other, link);
  await expect(other).toHaveTitle(seen[0]);
  await expect(other.getByRole("status")).toHaveText(seen[1]);
});

test("a lesson beside the page opens, and PageDown turns it", async ({ page, site }) => {
  const pages = `(scene: ["level cliff"], text: "At best {-optimal_value} steps."), (scene: ["up"], text: "Up.")`;
  site.files.set("week-1.ron", `(title: "Mine", pages: [${pages}])`);
  await open(page, `${site.address}?lesson=week-1.ron`);
  await expect(page.getByRole("status")).toContainText("At best 13 steps.");
  await press(page, "PageDown");
  await expect(page).toHaveTitle(/^Cliff - paused at episode 1, step 1 /);
});

test("unsaved edits survive a reload", async ({ page, site }) => {
  site.files.set("mine.ron", LEVEL);
  await open(page, `${site.address}?level=mine.ron&paused`);
  await press(page, "4");
  await click(page, A_CELL);
  await page.reload();
  await expect(page.locator("#cover")).toBeHidden();
  const saved = await downloaded(page, () => press(page, "0 Control+s"));
  expect(readFileSync(saved, "utf8")).toBe(LEVEL.replace("S..", "S#."));
});

test("workers give the terminal's comparison", async ({ page, site }) => {
  await open(page, `${site.address}?level=cliff&paused`);
  // Counts the parts of the comparison that workers have yet to answer.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request, transfer) {
      if (request.kind === "The comparison") {
        self.comparisons = (self.comparisons ?? 0) + 1;
        this.addEventListener("message", function count({ data }) {
          if (typeof data !== "number") {
            self.comparisons--;
            this.removeEventListener("message", count);
          }
        });
      }
      post.call(this, request, transfer);
    };
  });
  await press(page, "3");
  await expect.poll(() => page.evaluate(() => self.comparisons)).toBe(0);
  await frames(page);
  const path = test.info().outputPath("terminal.csv");
  qgrid("compare", "cliff", "--algorithm", "q-learning,sarsa", "--runs", "100", "--csv", path);
  // The runs are added up in another order.
  const rounded = (file: string) => readFileSync(file, "utf8").replace(/\d+\.\d+/g, (it) => Number(it).toPrecision(6));
  expect(rounded(await saveBy(page, EXPORT_TABLE))).toBe(rounded(path));
});
