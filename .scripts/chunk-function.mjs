// esbuild splits only ES modules. This turns one such chunk into the CommonJS function that src/core/startup/loader.ts runs.
import { transform } from "esbuild";

const MODULE_META = { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" };
const MODULE_URL = `require("node:url").pathToFileURL(__filename).href`;

export async function chunkFunction(text, target) {
  const { code } = await transform(text.replaceAll("import.meta.url", MODULE_URL), {
    ...target,
    format: "cjs",
    define: MODULE_META,
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { "dynamic-import": false },
  });
  return `(function (module, exports, require, __filename, __dirname) {${code}\n})`;
}
