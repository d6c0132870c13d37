// The program that hosts call on every event. It loads the built chunks, and runs src/surfaces/hook/hook.ts.
import { waysignFolders } from "../src/core/files/paths.ts";
import { CodeCache } from "../src/core/startup/code-cache.ts";
import { ChunkLoader } from "../src/core/startup/loader.ts";
import type * as hook from "../src/surfaces/hook/hook.ts";

/** A hash of the chunks, which the build fills in. */
declare const BUILD_ID: string;

async function main(): Promise<void> {
  const { data } = waysignFolders(process.env, process.cwd());
  const chunks = new ChunkLoader(__dirname, require, new CodeCache(data, BUILD_ID));
  const { runHook } = chunks.load("./hook.cjs") as typeof hook;
  const handled = await runHook(process.argv.slice(2), process.env);
  if (handled) chunks.keepBytecode(handled);
}

// A host may take any exit code but 0 as an order to block its agent, so a fault never sets one. Only a waiter
// does, to wake its session. Everything has been written by now, so exiting at once saves Node's shutdown.
const end = (): never => process.exit();
main().then(end, end);
