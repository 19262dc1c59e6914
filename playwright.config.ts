import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/support/browser.ts";

export default defineConfig({
  testDir: "e2e",
  // A software GPU already takes every core.
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { viewport: { width: 320, height: 180 }, launchOptions },
});
