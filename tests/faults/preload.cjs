// Loaded into every Node process of a test. It signs in, and reads the wall clock as the test has set it.
const { appendFileSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

const folder = process.env.FAULTS_FOLDER;
appendFileSync(join(folder, "pids"), `${process.pid}\n`);

if (process.env.FAULTS_CLOCK) {
  const realNow = Date.now;
  const now = () => realNow() + Number(readFileSync(process.env.FAULTS_CLOCK, "utf8"));
  globalThis.Date = new Proxy(Date, {
    construct: (RealDate, args) => new RealDate(...(args.length > 0 ? args : [now()])),
    get: (RealDate, key) => (key === "now" ? now : RealDate[key]),
  });
}
