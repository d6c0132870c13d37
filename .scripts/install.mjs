// Installs dependencies where they are missing, so that no command needs a step before it.
// With --build-tools it fetches only what the build needs: npm runs `prepare` for a global
// install from git without having installed anything in the clone.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";

const RECEIPT = "node_modules/.package-lock.json";
const ADDON = "node_modules/better-sqlite3/build/Release/better_sqlite3.node";
/** As coord/sqlite/library.ts decides it. No other dependency needs its install script. */
const needsBuiltAddon = Number(process.versions.napi) < 10;
const SCRIPTS = needsBuiltAddon ? [] : ["--ignore-scripts"];

function npm(...args) {
  // The npm that called us exports its own flags, and --global would send this install elsewhere.
  const local = ["--global=false", "--location=project", "--prefix=.", "--include=dev"];
  // It refuses --allow-scripts inside a project, where package.json says the same.
  const { npm_config_allow_scripts: _, ...env } = process.env;
  const { status } = spawnSync("npm", [...args, ...local], {
    env,
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  if (status !== 0) process.exit(status ?? 1);
}

const hasBuildTools = existsSync("node_modules/rolldown");

if (process.argv.includes("--build-tools")) {
  if (!hasBuildTools) npm("install", "--no-save", "--ignore-scripts", "--dry-run=false");
} else if (!hasBuildTools || !existsSync(RECEIPT) || (needsBuiltAddon && !existsSync(ADDON))) {
  const note = needsBuiltAddon ? " On this Node, compiling SQLite can take a few minutes." : "";
  console.error(`Installing dependencies.${note}`);
  npm("ci", ...SCRIPTS);
} else if (statSync(RECEIPT).mtimeMs < statSync("package-lock.json").mtimeMs) {
  npm("install", "--no-save", ...SCRIPTS);
}
