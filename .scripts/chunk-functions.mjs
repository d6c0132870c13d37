// Turns the chunks that esbuild has split off as ESM into the form that src/core/startup/loader.ts runs.
// esbuild's own conversion defines each of hundreds of exports twice over, and looks it up by name at each use.
import { basename } from "node:path";
import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import { transform } from "esbuild";

const IMPORT = /^import \{([^}]*)\} from "\.\/([^"]+)";$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;
const LATER_IMPORT = /\bimport\(("\.\/[^"]+")\)/g;
const MODULE_URL = `require("node:url").pathToFileURL(__filename).href`;
const MODULE_META = { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" };

/** Takes and gives `{ path, text }`. */
export function chunkFunctions(chunks, target) {
  const exportsOf = new Map(chunks.map(({ path, text }) => [basename(path), fixedExports(text)]));

  function linkedImport(statement, names, file) {
    const list = exportsOf.get(file);
    if (!list || !isShared(file)) return statement;
    const positionOf = (wanted) => list.findIndex(([, name]) => name === wanted);
    const bindings = namesIn(names).map(([name, local]) => `${positionOf(name)}: ${local}`);
    return `var { ${bindings.join(", ")} } = require("./${file}");`;
  }

  function linkedExport(statement, file) {
    const list = exportsOf.get(file);
    if (!list) return statement;
    if (isShared(file)) return `module.exports = Array.of(${list.map(([local]) => local)});`;
    return `module.exports = { ${list.map(([local, name]) => `${name}: ${local}`)} };`;
  }

  async function convert({ path, text }) {
    const linked = text
      .replace(IMPORT, linkedImport)
      .replace(LATER_IMPORT, "Promise.resolve($1).then(require)")
      .replace(EXPORT, (statement) => linkedExport(statement, basename(path)));
    return { path, text: await asFunction(linked, target) };
  }
  return Promise.all(chunks.map(convert));
}

/** It exports a list. The others are the targets of an import(), whose names the source uses. */
const isShared = (file) => file.startsWith("chunk-");

/** What an importer can take once and for all. Undefined where a value may change later. */
function fixedExports(text) {
  const list = namesIn(EXPORT.exec(text)?.[1] ?? "");
  const changed = changedInFunctions(text);
  return list.some(([local]) => changed.has(local)) ? undefined : list;
}

/** `[a, b]` for each `a as b`. */
function namesIn(list) {
  return [...list.matchAll(/([\w$]+)(?: as ([\w$]+))?/g)].map(([, first, second = first]) => [first, second]);
}

function changedInFunctions(text) {
  const names = new Set();
  function note({ left, argument }, _, outer) {
    if (outer.some(({ type }) => type.includes("Function"))) names.add((left ?? argument).name);
  }
  const program = parse(text, { ecmaVersion: "latest", sourceType: "module" });
  ancestor(program, { AssignmentExpression: note, UpdateExpression: note });
  return names;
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
