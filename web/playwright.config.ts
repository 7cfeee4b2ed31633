import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  // The tests take turns, since drawing in software is slow.
  workers: 1,
  // A test that passes only on its second try is reported as flaky.
  retries: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 720 },
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      args: ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"],
    },
  },
});
