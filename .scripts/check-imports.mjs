// Holds the rule that imports point one way. Type imports count too.
// Usage: check-imports.mjs [ROOT]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

/** From the top down. A room may import from any room below its own. */
const ROOMS = [
  ["bin"],
  ["src/surfaces"],
  ["src/install"],
  ["src/recall"],
  ["src/guides"],
  ["src/work"],
  ["src/fixes"],
  ["src/knowledge"],
  ["src/fingerprint"],
  ["src/core"],
  ["coord", "hooks"],
  ["migrations"],
];

const SPECIFIER = /\b(?:from|import)\s*\(?\s*"(\.[^"]*)"/g;

const roomOf = (path) => path.match(/^(?:src\/)?[^/]+/)[0];
const levelOf = (room) => ROOMS.findIndex((rooms) => rooms.includes(room));

function sourcesIn(root, folder) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => posix.join(folder, ...name.split(sep)));
}

function importsOf(root, from) {
  const specifiers = [...readFileSync(join(root, from), "utf8").matchAll(SPECIFIER)];
  return specifiers.map(([, specifier]) => ({ from, to: posix.join(posix.dirname(from), specifier) }));
}

/** The two entries of one folder that an import leads between: `a/b` and `a/c.ts` for `a/b/x.ts` and `a/c.ts`. */
function siblingsOf({ from, to }) {
  const [source, target] = [from.split("/"), to.split("/")];
  const depth = source.findIndex((name, index) => name !== target[index]) + 1;
  return [source.slice(0, depth).join("/"), target.slice(0, depth).join("/")];
}

/** Inside a room there is no list to follow, but no folder may import a sibling that leads back to it. */
function cyclesAmong(imports) {
  const graph = new Map();
  for (const [source, target] of imports.map(siblingsOf)) {
    graph.set(source, (graph.get(source) ?? new Set()).add(target));
  }
  function reaches(start, goal) {
    const reached = new Set([start]);
    for (const entry of reached) for (const next of graph.get(entry) ?? []) reached.add(next);
    return reached.has(goal);
  }
  return imports.flatMap((one) => {
    const [source, target] = siblingsOf(one);
    return reaches(target, source)
      ? [`${one.from}: ${source} imports ${target}, which leads back to it`]
      : [];
  });
}

const root = process.argv[2] ?? ".";
const sources = ["bin", "src", "coord", "hooks", "migrations"].flatMap((folder) => sourcesIn(root, folder));
const imports = sources.flatMap((path) => importsOf(root, path));
const isWithinRoom = ({ from, to }) => roomOf(from) === roomOf(to);
const problems = [
  ...sources
    .filter((path) => levelOf(roomOf(path)) < 0)
    .map((path) => `${path}: ${roomOf(path)} is no room in .scripts/check-imports.mjs`),
  ...imports
    .filter((one) => !isWithinRoom(one) && levelOf(roomOf(one.to)) <= levelOf(roomOf(one.from)))
    .map(({ from, to }) => `${from}: ${roomOf(from)} must not import ${roomOf(to)}`),
  ...cyclesAmong(imports.filter(isWithinRoom)),
];
console.log(problems.join("\n") || `Imports point one way in ${sources.length} files.`);
process.exitCode = problems.length > 0 ? 1 : 0;
