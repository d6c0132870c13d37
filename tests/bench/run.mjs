// Builds the benchmarks and runs them. docs/benchmarks.md has the options.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

// Two folders below the root, where every bundle must be.
const outfile = resolve("node_modules/.cache/waysign-bench.mjs");
await build({
  entryPoints: ["tests/bench/main.ts"],
  outfile,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  // src/core/terminal/width.ts loads its libraries with `require`.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
});
await import(pathToFileURL(outfile).href);
