// Puts a ScreenedPattern in the place of each regular expression that the failure pipeline makes as it loads.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { compileFunction } from "node:vm";
import { parse } from "acorn";
import { recursive } from "acorn-walk";
import { build, transform } from "esbuild";
import { needOf } from "./pattern-needs.mjs";

/** These hand no pattern to a library, which might want a real one. */
export const SCREENED = /src[\\/](failure[\\/].*|learning[\\/]commands[\\/].*|base[\\/]risk)\.ts$/;

const json = JSON.stringify;
const writtenNeed = (source, flags) => json(needOf(source, flags));

export async function screenedPatterns() {
  const composed = await composedPatterns();
  return rewriter((file) => {
    const own = composed.filter((pattern) => pattern.file === file);
    const needs = own.map(({ source, flags }) => [source, flags, writtenNeed(source, flags)]);
    return `/* @__PURE__ */ screenedIfKnown(${json(needs)})`;
  });
}

/** What is given to `new RegExp` is known only once the modules have run. */
async function composedPatterns() {
  const files = readdirSync("src", { recursive: true }).map((file) => resolve("src", file));
  const imports = files.filter((file) => SCREENED.test(file)).map((file) => `import ${json(file)};`);
  const { outputFiles } = await build({
    stdin: { contents: imports.sort().join("\n"), resolveDir: "." },
    bundle: true,
    write: false,
    platform: "node",
    plugins: [rewriter((file) => `(source, flags) => note(${json(file)}, source, flags)`)],
  });
  const noted = [];
  const note = (file, source, flags = "") => {
    noted.push({ file, source, flags });
    return new RegExp(source, flags);
  };
  compileFunction(outputFiles[0].text, ["require", "note"])(createRequire(import.meta.url), note);
  return noted;
}

/** `composerIn` gives the code of the function that stands for `new RegExp` in a file. */
function rewriter(composerIn) {
  const runtime = json(resolve("src/base/chunks/screened-pattern.ts"));
  async function load({ path }) {
    const { code } = await transform(readFileSync(path, "utf8"), { loader: "ts" });
    const prelude = `import { ScreenedPattern, screenedIfKnown } from ${runtime};
      const composedPattern = ${composerIn(path)};`;
    return { contents: `${prelude}\n${rewritten(code)}` };
  }
  return {
    name: "screened-patterns",
    setup: (bundler) => bundler.onLoad({ filter: SCREENED, namespace: "file" }, load),
  };
}

/** A literal in a function stays: it costs nothing until it is reached, and would be made anew at each call. */
function rewritten(code) {
  const edits = [];
  recursive(parse(code, { ecmaVersion: "latest", sourceType: "module" }), false, {
    Function: ({ body }, _, visit) => visit(body, true),
    Literal({ regex, start, end }, isInFunction) {
      if (!regex || isInFunction) return;
      const given = [regex.pattern, regex.flags, writtenNeed(regex.pattern, regex.flags)];
      edits.push({
        start,
        end,
        text: `/* @__PURE__ */ new ScreenedPattern(${given.map((part) => json(part))})`,
      });
    },
    NewExpression({ callee, start, arguments: given }, isInFunction, visit) {
      if (callee.name === "RegExp") edits.push({ start, end: callee.end, text: "composedPattern" });
      for (const argument of given) visit(argument, isInFunction);
    },
  });
  return edits
    .sort((a, b) => b.start - a.start)
    .reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), code);
}
