import { defineConfig } from "@playwright/test";

// Set by playwright-test.ts.
const { BENCH_PROJECT, BENCH_URL, BENCH_BROWSER } = process.env;

export default defineConfig({
  testMatch: "journeys.spec.ts",
  snapshotPathTemplate: `${BENCH_PROJECT}/screenshots/{arg}{ext}`,
  outputDir: `${BENCH_PROJECT}/test-results`,
  fullyParallel: true,
  workers: "100%",
  reporter: "json",
  use: { baseURL: BENCH_URL, launchOptions: { executablePath: BENCH_BROWSER } },
});
