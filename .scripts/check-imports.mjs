// Holds the rule that imports point one way. Type imports count too.
// Usage: check-imports.mjs [ROOT]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

/** From the top down. A part may import from any layer below its own. */
const LAYERS = [
  ["bin"],
  ["src/cli", "src/page"],
  ["src/web"],
  ["src/daemon", "src/demo", "src/http", "src/mcp"],
  ["src/render"],
  ["src/operations"],
  ["src/replay"],
  ["src/session", "src/uninstall"],
  ["src/recall", "src/doctor", "src/repair"],
  ["src/investigations"],
  ["src/learning", "src/library", "src/playbooks"],
  ["src/sync", "src/backup", "src/tasks", "src/pitfalls", "src/errkb", "src/radar", "src/tail", "src/setup"],
  ["src/memory"],
  ["src/workspace"],
  ["src/knowledge"],
  ["src/config"],
  ["src/failure"],
  ["src/base"],
  ["coord", "hooks"],
  ["migrations"],
];

const SPECIFIER = /\b(?:from|import)\s*\(?\s*"(\.[^"]*)"/g;

const partOf = (path) => path.match(/^(?:src\/)?[^/]+/)[0];
const layerOf = (part) => LAYERS.findIndex((parts) => parts.includes(part));

function problemsIn(root, path) {
  const part = partOf(path);
  if (layerOf(part) < 0) return [`${path}: ${part} has no layer in .scripts/check-imports.mjs`];
  return [...readFileSync(join(root, path), "utf8").matchAll(SPECIFIER)]
    .map(([, specifier]) => partOf(posix.join(posix.dirname(path), specifier)))
    .filter((target) => target !== part && layerOf(target) <= layerOf(part))
    .map((target) => `${path}: ${part} must not import ${target}`);
}

function sourcesIn(root, folder) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => posix.join(folder, ...name.split(sep)));
}

const root = process.argv[2] ?? ".";
const sources = ["bin", "src", "coord", "hooks", "migrations"].flatMap((folder) => sourcesIn(root, folder));
const problems = sources.flatMap((path) => problemsIn(root, path));
console.log(problems.join("\n") || `Imports point one way in ${sources.length} files.`);
process.exitCode = problems.length > 0 ? 1 : 0;
