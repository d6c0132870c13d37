// Writes the generated pages of docs/. Node 20 cannot run TypeScript, so its source is bundled first.
import { rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

// As deep in the package as every bundle, which finds the package's root from there.
const BUNDLE = "dist/docs/reference.mjs";

await build({
  entryPoints: ["src/surfaces/cli/help/reference.ts"],
  outfile: BUNDLE,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  // src/core/terminal/width.ts loads its libraries with `require`.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
});
try {
  const { generatedPages } = await import(pathToFileURL(BUNDLE).href);
  for (const [path, text] of Object.entries(await generatedPages())) writeFileSync(path, text);
} finally {
  rmSync("dist/docs", { recursive: true });
}
