import { defineConfig } from "vitest/config";

// These only end a hung test: real processes and databases are slow on a busy machine.
const patience = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      // These need no build, process or database, which the guard holds them to.
      {
        test: {
          ...patience,
          name: "unit",
          isolate: false,
          include: ["tests/**/*.unit.test.ts"],
          setupFiles: ["tests/support/seed.ts", "tests/support/unit-guard.ts"],
        },
      },
      {
        test: {
          ...patience,
          name: "main",
          // Loading the source and PGlite anew for each file would take a fifth of the run.
          isolate: false,
          include: ["tests/**/*.test.ts"],
          exclude: ["**/*.unit.test.ts", "tests/package/**", "tests/hosts/**"],
          globalSetup: "tests/support/global-setup.ts",
          setupFiles: "tests/support/seed.ts",
        },
      },
      // These need a registry, so they are not part of `npm test`.
      { test: { ...patience, name: "install", include: ["tests/package/*.test.ts"], testTimeout: 600_000 } },
      {
        test: {
          name: "hosts",
          include: ["tests/hosts/*.test.ts"],
          testTimeout: 300_000,
          hookTimeout: 120_000,
          // A hook gives up at its deadline, which hosts that run side by side could make it miss.
          fileParallelism: false,
        },
      },
      { test: { name: "host-costs", include: ["tests/hosts/*.bench.ts"], testTimeout: 600_000 } },
    ],
  },
});
