// Builds dist/: the two programs, the hosts' plugins, the page, and what is made in advance to save time.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle as bundleCss } from "lightningcss";
import { build } from "rolldown";
import { writeEmptyDatabase } from "./empty-database.mjs";
import { buildProgram, FOR_NODE, PROGRAMS } from "./programs.mjs";

const PLUGIN_HOSTS = ["opencode", "dsh"];
const PAGE = "src/surfaces/ui/page";

/** Builds a host's plugin. `init` copies it into the host's folder, so it must be one file. */
function buildPlugin(host) {
  const output = { file: `dist/plugins/${host}.mjs`, comments: false };
  return build({ ...FOR_NODE, input: `hooks/${host}/plugin.ts`, output });
}

/** Builds the page, which `waysign ui` serves to a browser. Returns its chunks. */
async function buildPage() {
  const { output } = await build({
    input: `${PAGE}/main.tsx`,
    tsconfig: `${PAGE}/tsconfig.json`,
    output: { file: "dist/page/main.js", minify: true },
  });
  writeFileSync("dist/page/main.css", bundleCss({ filename: `${PAGE}/styles/main.css`, minify: true }).code);
  for (const name of ["index.html", "icon.svg"]) cpSync(join(PAGE, name), join("dist/page", name));
  return output;
}

/** The licences of bundled packages ask that their text travels with every copy. */
function writeLicences(chunks) {
  const inputs = chunks.flatMap(({ moduleIds }) => moduleIds);
  const folders = new Set(
    inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `# ${name}\n\n${file ? readFileSync(join(folder, file), "utf8") : license}`;
  });
  writeFileSync("dist/THIRD-PARTY-LICENCES.txt", notices.join("\n\n"));
}

/**
 * Saves the checksums of the board's migrations, so that a call need not read them to know that a board is
 * current.
 */
function writeChecksums() {
  const files = readdirSync("migrations/board").filter((file) => file.endsWith(".sql"));
  const checksums = files.map((file) => {
    const text = readFileSync(join("migrations/board", file), "utf8").replaceAll("\r\n", "\n");
    return [file, createHash("sha256").update(text).digest("hex")];
  });
  writeFileSync("dist/checksums.json", JSON.stringify(Object.fromEntries(checksums)));
}

rmSync("dist", { recursive: true, force: true });
const chunks = await Promise.all([...PROGRAMS.map(buildProgram), buildPage()]);
writeLicences(chunks.flat());
await Promise.all(PLUGIN_HOSTS.map(buildPlugin));
writeChecksums();
// better-sqlite3 13 looks for its addons here, beside the folder of the chunk that it is bundled into.
cpSync("node_modules/better-sqlite3-13/prebuilds", "dist/prebuilds", { recursive: true });
await writeEmptyDatabase("dist/empty-database.json");
