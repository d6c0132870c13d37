// Most tests make a few calls in a new data folder, where compiling would take longer than the calls.
import { existsSync, linkSync, mkdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { inject } from "vitest";
import { filesIn } from "./scratch.ts";

const bytecodeIn = (dataFolder) => join(dataFolder, "bytecode");
/** Each worker has its own, and runs one test at a time. The tests of hosts and installs have none. */
const stock = () => inject("bytecode") && join(inject("bytecode"), String(process.env.VITEST_POOL_ID));

export const lendBytecode = (dataFolder) => linkAll(stock(), bytecodeIn(dataFolder));

/** Once nothing runs there any more. */
export const takeBytecodeBack = (dataFolder) => linkAll(bytecodeIn(dataFolder), stock());

export const dropBytecode = (dataFolder) => rmSync(bytecodeIn(dataFolder), { recursive: true, force: true });

/** They change when the bytecode is made again. */
export const bytecodeInodes = (dataFolder) =>
  filesIn(bytecodeIn(dataFolder)).map((file) => statSync(file).ino);

/** waysign replaces these files and never writes into one, so a link is as good as a copy. */
function linkAll(from, to) {
  if (!from || !to || !existsSync(from)) return;
  for (const file of filesIn(from).filter((path) => /\.v8$|serves-[^.]*$/.test(path))) {
    const link = join(to, relative(from, file));
    mkdirSync(dirname(link), { recursive: true, mode: 0o700 });
    rmSync(link, { force: true });
    linkSync(file, link);
  }
}
