// Turns the chunks that esbuild has split off as ESM into the form that src/base/chunks/loader.ts runs.
// esbuild's own conversion defines each of hundreds of exports twice over, and looks it up by name at each use.
import { basename } from "node:path";
import { transform } from "esbuild";

const IMPORT = /^import \{([^}]*)\} from "\.\/([^"]+)";$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;
const MODULE_URL = `require("node:url").pathToFileURL(__filename).href`;
const MODULE_META = { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" };

/** What only other chunks import. Any other is the target of an import(), whose names the source uses. */
const isShared = (path) => basename(path).startsWith("chunk-");

/** Takes and gives `{ path, text }`. Names are bound once, so no module may export a variable that changes. */
export function chunkFunctions(chunks, target) {
  const exportsByFile = new Map(
    chunks.map(({ path, text }) => [basename(path), namesIn(EXPORT.exec(text)?.[1] ?? "")]),
  );
  const convert = async ({ path, text }) => {
    const linked = text
      .replace(IMPORT, (_, list, file) => importOf(namesIn(list), file, exportsByFile.get(file)))
      .replace(EXPORT, (_, list) => exportOf(namesIn(list), path));
    return { path, text: await asFunction(linked, target) };
  };
  return Promise.all(chunks.map(convert));
}

/** `[a, b]` for each `a as b`. */
function namesIn(list) {
  return [...list.matchAll(/([\w$]+)(?: as ([\w$]+))?/g)].map(([, first, second = first]) => [first, second]);
}

function importOf(names, file, exported) {
  const positionOf = (wanted) => exported.findIndex(([, name]) => name === wanted);
  const bindings = names.map(([name, local]) => `${isShared(file) ? positionOf(name) : name}: ${local}`);
  return `var { ${bindings.join(", ")} } = require("./${file}");`;
}

function exportOf(names, path) {
  if (isShared(path)) return `module.exports = Array.of(${names.map(([local]) => local).join(", ")});`;
  const fields = names.map(([local, name]) => `${name}: ${local}`);
  return `Object.defineProperty(module.exports = { ${fields.join(", ")} }, "__esModule", { value: true });`;
}

async function asFunction(text, target) {
  const { code } = await transform(text.replaceAll("import.meta.url", MODULE_URL), {
    ...target,
    format: "cjs",
    define: MODULE_META,
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { "dynamic-import": false },
  });
  return `(function (module, exports, require, __filename, __dirname) {${inAscii(code)}\n})`;
}

/** esbuild has escaped all but comments and the text of regular expressions, where an escape means the same. */
function inAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
