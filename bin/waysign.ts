// The CLI. It loads the built chunks, and runs src/surfaces/cli/main.ts.
import { existsSync } from "node:fs";
import { EXIT } from "../src/core/errors.ts";
import { waysignFolders } from "../src/core/files/paths.ts";
import { CodeCache } from "../src/core/startup/code-cache.ts";
import { ChunkLoader } from "../src/core/startup/loader.ts";
import type * as cli from "../src/surfaces/cli/main.ts";

/** A hash of the chunks, which the build fills in. */
declare const BUILD_ID: string;

/** Calls with these words save no bytecode. They are rare, and some promise to leave every file as it was. */
const WITHOUT_BYTECODE = [
  "demo",
  "doctor",
  "eval",
  "init",
  "replay",
  "uninstall",
  "help",
  "--help",
  "-h",
  "--dry-run",
];

const words = process.argv.slice(2);
const data = dataFolder();
const chunks = new ChunkLoader(__dirname, require, data ? new CodeCache(data, BUILD_ID) : undefined);
const { main } = chunks.load("./main.cjs") as typeof cli;

void main(words).then((exitCode) => {
  process.exitCode = exitCode;
  // Exiting as soon as the event loop is empty saves Node's shutdown.
  process.once("beforeExit", () => process.exit());
  const [command = ""] = words;
  const isWorthIt = /^[a-z]+$/.test(command) && !words.some((word) => WITHOUT_BYTECODE.includes(word));
  // Bytecode is saved only into a data folder that exists, so that one which `uninstall` deleted stays
  // deleted.
  if (isWorthIt && exitCode !== EXIT.badInput && data && existsSync(data)) chunks.keepBytecode(command);
});

/** Undefined if the working folder has been deleted. `main` reports that. */
function dataFolder(): string | undefined {
  try {
    return waysignFolders(process.env, process.cwd()).data;
  } catch {
    return undefined;
  }
}
