// Builds the benchmarks and runs them. docs/benchmarks.md has the options.
import { importSource } from "../../.scripts/import-source.mjs";

await importSource("tests/bench/main.ts", "bench");
