import { defineConfig } from "@playwright/test";
import { launchOptions } from "../e2e/support/browser.ts";

export default defineConfig({
  testMatch: "*.bench.ts",
  testIgnore: "**/shadows/*",
  outputDir: "../test-results",
  workers: 1,
  timeout: 30 * 60_000,
  reporter: "list",
  use: { viewport: { width: 960, height: 540 }, launchOptions },
});
