import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { boardSandbox, SOON } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

function setUp(files = {}) {
  const { box, repo } = boardSandbox(files);
  const run = (script, options = {}) => box.cli(repo, ["run", "--", "sh", "-c", script], options);
  const recorded = async () => (await box.json(repo, ["status"])).outbox.pending;
  return { box, repo, run, recorded };
}

test("a command that passes has its streams and arguments untouched, and earns no word", async () => {
  const { box, repo, run, recorded } = setUp();
  expect(await run("cat; printf err >&2", { input: "in\r\n" })).toMatchObject({
    code: 0,
    stdout: "in\r\n",
    stderr: "err",
  });
  const words = ["--json", "--help", "- a list", "$HOME", "", "--"];
  const { stdout } = await box.cli(repo, ["run", "--", "printf", "%s|", ...words]);
  expect(stdout).toBe(`${words.join("|")}|`);
  expect(
    (await box.shell(repo, "head -c 3000000 /dev/urandom > a; waysign run -- cat a | cmp - a")).code,
  ).toBe(0);
  expect(await recorded()).toBe(0);
});

test("/dev/stderr can be opened, and merged streams keep their order", async () => {
  const { box, repo } = setUp();
  const script = "for n in 1 2 3; do echo out$n; echo err$n > /dev/stderr; done";
  const { stdout } = await box.shell(repo, `waysign run -- sh -c '${script}' 2>&1`);
  expect(stdout).toBe("out1\nerr1\nout2\nerr2\nout3\nerr3\n");
});

test("without a FIFO, as on macOS, merged streams keep their order and a background process its output", async () => {
  const { box, repo } = setUp();
  const script = "echo one; echo two >&2; echo $0; (sleep 1; echo late) & exit 5";
  const { stdout } = await box.shell(
    repo,
    `TMPDIR=/nowhere waysign run -- sh -c '${script}' '$HOME' 2>&1; echo "exit $?"`,
  );
  expect(stdout).toMatch(/^one\ntwo\n\$HOME\n/);
  expect(stdout.split("\n")).toEqual(expect.arrayContaining(["exit 5", "late"]));
});

test("the exit code passes through, and a notice starts on a line of its own", async () => {
  const { run } = setUp();
  const { code, stderr } = await run("printf 'fatal: no region is set' >&2; exit 42");
  expect([code, stderr]).toEqual([
    42,
    expect.stringMatching(/^fatal: no region is set\nwaysign: .*\n {2}waysign fix \w{12} /),
  ]);
});

test("a command that cannot start ends as it would in a shell", async () => {
  const { box, repo, recorded } = setUp({ "plain.txt": "" });
  const missing = await box.cli(repo, ["run", "--", "no-such-program"]);
  expect([missing.code, missing.stderr]).toEqual([
    127,
    expect.stringContaining("no-such-program: command not found"),
  ]);
  expect((await box.cli(repo, ["run", "--", "./plain.txt"])).code).toBe(126);
  expect(await recorded()).toBe(2);
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"])(
  "%s reaches the command, whose end is then no failure",
  async (signal) => {
    const { box, repo, recorded } = setUp();
    const script = `process.on("${signal}", () => process.exit(9)); console.log("ready"); setInterval(() => {}, 1000)`;
    const { child, output, ended } = box.start(repo, ["run", "--", "node", "-e", script]);
    await expect.poll(() => output.stdout, SOON).toBe("ready\n");
    child.kill(signal);
    expect([(await ended).code, await recorded()]).toEqual([9, 0]);
  },
);

test.each(["TERM", "KILL", "PIPE", "USR1"])(
  "a command that dies by SIG%s takes run with it",
  async (name) => {
    expect((await setUp().run(`kill -${name} $$`)).signal).toBe(`SIG${name}`);
  },
);

test("a reader that leaves ends the command, and a slow one loses nothing", async () => {
  const { box, repo, recorded } = setUp();
  expect(await box.shell(repo, "waysign run -- yes | head -1")).toMatchObject({ stdout: "y\n", stderr: "" });
  const slow = await box.shell(repo, "waysign run -- head -c 200000 /dev/zero | (sleep 2; wc -c)");
  expect([slow.stdout.trim(), await recorded()]).toEqual(["200000", 0]);
});

test("a process left in the background does not hold run, and keeps its output", async () => {
  const { box, repo } = setUp();
  const script = "(while [ -d .git ] && [ ! -f go ]; do sleep 0.1; done; echo late) & echo early";
  const { child, ended } = box.start(repo, ["run", "--", "sh", "-c", script]);
  await once(child, "exit");
  writeFiles(repo, { go: "" });
  expect(await ended).toMatchObject({ code: 0, stdout: "early\nlate\n" });
});

test("a notice comes once, and again after the command has passed", async () => {
  const { box, repo, run } = setUp();
  const script = "test -f ok || { echo 'Error: not ok' >&2; exit 1; }";
  const [, fingerprint] = /fix (\w{12})/.exec((await run(script)).stderr);
  expect((await run(script)).stderr).toBe("Error: not ok\n");
  await box.json(repo, ["fix", fingerprint, "touch ok"]);
  expect((await run(script)).stderr).toContain("> touch ok");
  expect((await run(script)).stderr).toBe("Error: not ok\n");
  await box.shell(repo, "touch ok");
  await run(script);
  await box.shell(repo, "rm ok");
  expect((await run(script)).stderr).toContain("> touch ok");
});

test("with --json, standard output holds one document and the command's goes to standard error", async () => {
  const { box, repo } = setUp();
  const { code, stdout, stderr } = await box.cli(repo, [
    "run",
    "--json",
    "--",
    "sh",
    "-c",
    "echo 'Error: no'; exit 3",
  ]);
  expect([code, stderr]).toEqual([3, expect.stringMatching(/^Error: no\n/)]);
  expect(JSON.parse(stdout)).toEqual({
    exit_code: 3,
    signal: null,
    fingerprint: expect.any(String),
    matches: [],
    mode: "degraded",
  });
});

test.each([
  ["a board that cannot be made", { ".git/waysign": "a file in the way" }, /cannot\s+be\s+written/],
  ["a damaged board", { ".git/waysign/board.db": "junk ".repeat(500) }, /damaged/],
  ["bad settings", { ".waysign.yaml": "nonsense: 1\n" }, /unknown\s+key/],
])("the command runs in spite of %s", async (_, files, cause) => {
  const { repo, run } = setUp();
  writeFiles(repo, files);
  expect(await run("echo ran; exit 7")).toMatchObject({
    code: 7,
    stdout: "ran\n",
    stderr: expect.stringMatching(cause),
  });
});

test("a locked board still gives the known fix", async () => {
  const { box, repo, run } = setUp();
  await box.recordWithFix(repo, "Error: region is not set\n", "Set the region");
  const { board } = await box.workspace(repo);
  board.run("BEGIN IMMEDIATE");
  const { code, stderr } = await run("echo 'Error: region is not set'; exit 1");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/> Set the region[\s\S]*not recorded/)]);
});

test("WAYSIGN_DISABLE runs the command and writes nothing", async () => {
  const { box, repo, run } = setUp();
  const result = await run("echo 'Error: no'; exit 1", { env: { WAYSIGN_DISABLE: "1" } });
  expect(result).toMatchObject({ code: 1, stdout: "Error: no\n", stderr: "" });
  expect((await box.shell(repo, "ls .git")).stdout).not.toContain("waysign");
});

test("memory stays flat on a gigabyte of output, and the error in it is found", async () => {
  const report = `process.on("exit", () => require("fs").writeFileSync("peak", String(process.resourceUsage().maxRSS)))`;
  const { box, repo } = setUp({ "peak.cjs": report });
  const half = "yes 'compiling one more file of the project' | head -c 540000000";
  const script = `${half}; echo; echo "Error: Cannot find module 'needle'"; ${half}; exit 1`;
  const { stdout } = await box.shell(repo, `waysign run -- sh -c "$SCRIPT" | wc -c`, {
    env: { SCRIPT: script, NODE_OPTIONS: "--require ./peak.cjs" },
  });
  expect(Number(stdout)).toBeGreaterThan(2 ** 30);
  expect(Number(readFileSync(join(repo, "peak"), "utf8")) / 1024).toBeLessThan(200);
  const { board } = await box.workspace(repo);
  expect(JSON.parse(board.get("SELECT sighting FROM failures").sighting).failure.headline).toContain(
    "needle",
  );
});

test.each(["run alone", "its process group"])(
  "a signal sent to %s reaches the command once",
  async (target) => {
    const count = `let count = 0;
    process.on("SIGINT", () => count++).on("SIGUSR2", () => { console.log(count); process.exit(); });
    console.log(process.ppid);
    setInterval(() => {}, 1000);`;
    const { box, repo } = setUp({ "count.js": count });
    const { child, output, ended } = box.start(repo, ["run", "--", "node", "count.js"], { detached: true });
    await expect.poll(() => output.stdout, SOON).toBe(`${child.pid}\n`);
    process.kill(target === "run alone" ? child.pid : -child.pid, "SIGINT");
    // Passed on after the first, if that is passed on at all.
    await sleep(500);
    child.kill("SIGUSR2");
    expect((await ended).stdout).toBe(`${child.pid}\n1\n`);
  },
);

test.runIf(existsSync("/dev/full"))("output that cannot be written is no success", async () => {
  const { box, repo } = setUp();
  const result = await box.shell(repo, "waysign run -- echo hello > /dev/full");
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("ENOSPC") });
});
