// Loaded into every Node process of a test. It notes the children, and reads the wall clock as the test has set it.
const childProcess = require("node:child_process");
const { appendFileSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

// A daemon is started without NODE_OPTIONS.
const { spawn } = childProcess;
childProcess.spawn = (program, args, options) => {
  const env = { ...(options?.env ?? process.env), NODE_OPTIONS: process.env.NODE_OPTIONS };
  const child = spawn(program, args, { ...options, env });
  appendFileSync(join(process.env.FAULTS_FOLDER, "pids"), `${child.pid}\n`);
  return child;
};

if (process.env.FAULTS_CLOCK) {
  const realNow = Date.now;
  const now = () => realNow() + Number(readFileSync(process.env.FAULTS_CLOCK, "utf8"));
  globalThis.Date = new Proxy(Date, {
    construct: (RealDate, args) => new RealDate(...(args.length > 0 ? args : [now()])),
    get: (RealDate, key) => (key === "now" ? now : RealDate[key]),
  });
}
