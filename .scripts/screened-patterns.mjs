// Puts a ScreenedPattern in the place of each regular expression that the failure pipeline makes as it loads.
// Many are put together from parts, so the modules are run once to see what each expression comes to.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { compileFunction } from "node:vm";
import { parse } from "acorn";
import { base, recursive } from "acorn-walk";
import { build, transform } from "esbuild";
import { needOf } from "./pattern-needs.mjs";

/** These hand no pattern to a library, which might want a real one. */
const SCREENED =
  /src[\\/](failure[\\/].*|learning[\\/]commands[\\/].*|base[\\/]risk|.*capture[\\/]versions)\.ts$/;
const RUNTIME = resolve("src/core/startup/screened-pattern.ts");

const json = JSON.stringify;

export async function screenedPatterns() {
  const patterns = await loadedPatterns();
  return rewriter(`import { ScreenedPattern } from ${json(RUNTIME)};`, (place, code) => {
    const { source, flags } = patterns.get(place) ?? {};
    if (source === undefined) return code;
    const given = [source, flags, json(needOf(source, flags))];
    return `/* @__PURE__ */ new ScreenedPattern(${given.map((part) => json(part))})`;
  });
}

/** Each by the place of the expression that gives it. */
export async function loadedPatterns() {
  const files = readdirSync("src", { recursive: true }).map((file) => resolve("src", file));
  const imports = files.filter((file) => SCREENED.test(file)).map((file) => `import ${json(file)};`);
  const { outputFiles } = await build({
    stdin: { contents: imports.sort().join("\n"), resolveDir: "." },
    bundle: true,
    write: false,
    platform: "node",
    plugins: [rewriter("", (place, code) => `noteValue(${json(place)}, ${code})`)],
  });
  const patterns = new Map();
  function noteValue(place, value) {
    if (value instanceof RegExp) patterns.set(place, value);
    return value;
  }
  compileFunction(outputFiles[0].text, ["require", "noteValue"])(createRequire(import.meta.url), noteValue);
  return patterns;
}

function rewriter(prelude, replace) {
  async function load({ path }) {
    const { code } = await transform(readFileSync(path, "utf8"), { loader: "ts" });
    const program = parse(code, { ecmaVersion: "latest", sourceType: "module" });
    /** Inner expressions first. */
    function rewrite(node) {
      let [text, end] = ["", node.start];
      for (const inner of candidatesIn(node)) {
        text += code.slice(end, inner.start) + replace(`${path}:${inner.start}-${inner.end}`, rewrite(inner));
        end = inner.end;
      }
      return text + code.slice(end, node.end);
    }
    return { contents: `${prelude}\n${rewrite(program)}` };
  }
  return {
    name: "screened-patterns",
    setup: (bundler) => bundler.onLoad({ filter: SCREENED, namespace: "file" }, load),
  };
}

/** The outermost that may give a pattern. What is in a function costs nothing until it is reached, and may vary. */
function candidatesIn(outer) {
  const found = [];
  function take(node, _, visit) {
    if (node === outer) base[node.type](node, undefined, visit);
    else if (node.type !== "Literal" || node.regex) found.push(node);
  }
  const skip = () => {};
  recursive(outer, undefined, {
    Function: skip,
    Class: skip,
    Literal: take,
    CallExpression: take,
    NewExpression: take,
  });
  return found.sort((a, b) => a.start - b.start);
}
