// Runs the benchmarks that are named on the command line, or all. run.mjs bundles and starts this file.

import { cpus, loadavg, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { calls } from "./calls.ts";
import { claims } from "./claims.ts";
import { crowd } from "./crowd.ts";
import { features } from "./features.ts";
import { fingerprints } from "./fingerprints.ts";
import { flush } from "./flush.ts";
import { library } from "./library.ts";
import { repositories } from "./repositories.ts";
import { resident } from "./resident.ts";
import { search } from "./search.ts";
import { start } from "./start.ts";
import { ENGINES } from "./support/engines.ts";
import type { Options } from "./support/measure.ts";
import { team } from "./team.ts";
import { typos } from "./typos.ts";

const BENCHMARKS: Record<string, (options: Options) => Promise<void>> = {
  calls,
  resident,
  start,
  repositories,
  features,
  search,
  typos,
  flush,
  crowd,
  team,
  claims,
  library,
  fingerprints,
};

const { values, positionals } = parseArgs({
  options: {
    small: { type: "boolean", default: false },
    rivals: { type: "boolean", default: false },
    engine: { type: "string" },
    "up-to": { type: "string" },
  },
  allowPositionals: true,
});
const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
if (names.some((name) => !(name in BENCHMARKS)))
  throw new Error(`The benchmarks are: ${Object.keys(BENCHMARKS).join(", ")}`);
if (values.engine && !ENGINES.includes(values.engine))
  throw new Error(`The engines here are: ${ENGINES.join(", ")}`);
if (values["up-to"] && !/^[1-9]\d*0000$/.test(values["up-to"]))
  throw new Error("--up-to takes a multiple of 10000.");

const options: Options = {
  isSmall: values.small,
  withRivals: values.rivals,
  engines: values.engine ? [values.engine] : ENGINES,
  upTo: values["up-to"] ? Number(values["up-to"]) : undefined,
};

// A signal would skip the exit handlers that stop the PostgreSQL server and remove the scratch folders.
// Removing those folders also ends the daemons.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`,
);
for (const name of names) {
  console.log(`\n${name}`);
  const startMs = performance.now();
  await BENCHMARKS[name](options);
  const [minute, fiveMinutes] = loadavg().map((load) => load.toFixed(1));
  const seconds = Math.round((performance.now() - startMs) / 1000);
  console.log(
    `  Took ${seconds} s. The load was ${minute} in the last minute, and ${fiveMinutes} in the last five.`,
  );
}
