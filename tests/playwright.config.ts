import { defineConfig } from "@playwright/test";

import webdriver from "./webdriver.json" with { type: "json" };

export default defineConfig({
  outputDir: "../target/playwright",
  reporter: "list",
  forbidOnly: true,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    // ./dev finds the browser.
    launchOptions: { executablePath: process.env.CHROMIUM, args: webdriver["goog:chromeOptions"].args },
    permissions: ["clipboard-read", "clipboard-write"],
    // A service worker would hide requests from the journeys. offline.spec.ts allows it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "journeys", testDir: "journeys" },
    {
      name: "firefox",
      testDir: "journeys",
      // The others need Chromium's own means to drop files, to set a quota or to reach into a worker.
      testMatch: /\/(checking|fixing|drafts|sharing|secrets)\.spec\.ts$/,
      use: {
        browserName: "firefox",
        // Firefox as it is released, through WebDriver BiDi. Playwright 1.65 needs a command that Firefox 153 lacks.
        channel: "moz-firefox",
        launchOptions: {
          executablePath: process.env.FIREFOX,
          firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
        },
        permissions: [],
      },
    },
    { name: "packaging", testDir: "packaging", testMatch: "*.spec.ts" },
    { name: "benchmark", testMatch: "benchmark*.ts", timeout: 600_000 },
    {
      name: "screenshot",
      testMatch: "screenshot.ts",
      use: { viewport: { width: 1280, height: 900 }, deviceScaleFactor: 1.5 },
    },
  ],
});
