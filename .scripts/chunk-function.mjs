// Turns a chunk that esbuild has split off as ESM into the form that src/base/chunks/loader.ts runs.
import { transform } from "esbuild";

const MODULE_URL = `require("node:url").pathToFileURL(__filename).href`;
const MODULE_META = { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" };

export async function chunkFunction(chunk, target) {
  const plain = withPlainExports(withPlainImports(chunk)).replaceAll("import.meta.url", MODULE_URL);
  const { code } = await transform(plain, {
    ...target,
    format: "cjs",
    define: MODULE_META,
    minifySyntax: true,
    // Less to parse at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { "dynamic-import": false },
  });
  return `(function (module, exports, require, __filename, __dirname) {${inAscii(code)}\n})`;
}

/** `a as b` in an import or an export is `a: b` in a pattern or an object. */
const namesIn = (list) =>
  [...list.matchAll(/([\w$]+)(?: as ([\w$]+))?/g)].map(([, first, second = first]) => [first, second]);

/** esbuild's own conversion looks a name up at each use. No chunk exports a variable that changes. */
function withPlainImports(chunk) {
  return chunk.replace(/^import \{([^}]*)\} from ("\.\/[^"]+");$/gm, (_, list, path) => {
    const bindings = namesIn(list).map(([name, local]) => `${name}: ${local}`);
    return `var { ${bindings.join(", ")} } = require(${path});`;
  });
}

/** esbuild's own conversion defines each of hundreds of exports twice over, one call at a time. */
function withPlainExports(chunk) {
  return chunk.replace(/^export \{([^}]*)\};$/m, (_, list) => {
    const fields = namesIn(list).map(([local, name]) => `${name}: ${local}`);
    return `Object.defineProperty(module.exports = { ${fields.join(", ")} }, "__esModule", { value: true });`;
  });
}

/** esbuild has escaped all but comments and the text of regular expressions, where an escape means the same. */
function inAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
