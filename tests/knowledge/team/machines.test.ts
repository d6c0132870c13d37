import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasServer, runSql, tablesWith } from "../../support/engines.ts";
import { silentPort } from "../../support/network.ts";
import { missingModule } from "../../support/sandbox.ts";
import { filesWith } from "../../support/scratch.ts";
import { newTeam } from "./support.ts";

const failing = (name) => ["run", "--", "sh", "-c", 'printf %s "$0" >&2; exit 7', missingModule(name)];
const IN_CI = { CI: "true", SANDBOX_RUNTIME: undefined };

describe.runIf(hasServer)("across machines", () => {
  test("the packet says who else has just hit a failure, and stats --team what nobody has fixed", async () => {
    const { member } = await newTeam();
    const [desk, laptop] = [member("desk"), member("laptop")];
    await desk.recordWithFix(missingModule("yaml"), "npm i yaml");
    await desk.record(missingModule("zod"));
    const longAgo = {
      output: missingModule("pg"),
      observed_at: new Date(Date.now() - 3_600_000).toISOString(),
    };
    await desk.json(["record", "--event", "-"], { input: JSON.stringify(longAgo) });
    const recall = (who, name) => who.json(["recall"], { input: missingModule(name), exit: [0, 3] });
    expect((await recall(desk, "zod")).elsewhere).toBeUndefined();
    expect((await recall(laptop, "zod")).elsewhere).toMatchObject([{ machine: "desk", agent: "desk" }]);
    expect((await recall(laptop, "pg")).elsewhere).toBeUndefined();

    expect((await laptop.cli(failing("zod"))).stderr).toMatch(/desk on desk/);
    expect((await laptop.json(["stats", "--team"])).unfixed).toMatchObject([
      { headline: expect.stringContaining("zod"), occurrences: 2, machines: 2 },
      { headline: expect.stringContaining("pg"), occurrences: 1 },
    ]);
  });

  test("a machine's command goes with it, also where another has written the fix", async () => {
    const { member, url } = await newTeam();
    const [desk, laptop] = [member("desk"), member("laptop")];
    const input = JSON.stringify({ output: missingModule("zod"), command: "node deploy.js --for quokka" });
    const [fingerprint] = (await desk.json(["record", "--event", "-"], { input })).fingerprints;
    await desk.json(["sync"]);
    await laptop.json(["fix", fingerprint, "npm i zod"]);
    expect(await laptop.json(["forget", "--host", "desk", "--yes"])).toMatchObject({
      occurrences: 1,
      fixes: 0,
    });
    const db = { query: (sql, values) => runSql(url, sql, values) };
    expect([await tablesWith(db, "quokka"), filesWith("quokka", laptop.cwd)]).toEqual([[], []]);
  });

  test("a runner that starts empty is shown the fix, writes it to the summary, and leaves nothing unsent", async () => {
    const { box, member } = await newTeam();
    const [desk, runner] = [member("desk"), member("runner")];
    await desk.recordWithFix(missingModule("zod"), "npm i zod\n```\n<img src=x>\n::error::no\n##[error]no");
    await desk.json(["sync"]);
    const summary = join(box.root, "summary.md");
    const { code, stderr } = await runner.cli(failing("zod"), {
      env: { ...IN_CI, GITHUB_STEP_SUMMARY: summary },
    });
    expect([code, stderr]).toEqual([7, expect.stringContaining("> npm i zod")]);
    expect(stderr).not.toMatch(/^\s*::|##\[/m);
    expect(readFileSync(summary, "utf8")).toMatch(/\n````text\n.*npm i zod.*<img src=x>.*\n````\n$/s);
    expect((await desk.json(["stats"])).occurrences).toBe(2);
    expect(existsSync(join(runner.env.WAYSIGN_HOME, "daemon"))).toBe(false);
  });
});

test("a job's result is its command's, whatever is wrong with waysign", async () => {
  const { box, member } = await newTeam(`postgres://app@127.0.0.1:${await silentPort()}/kb`);
  const runner = member("runner");
  const env = { ...IN_CI, WAYSIGN_CI_DEADLINE: "200ms", GITHUB_STEP_SUMMARY: box.root };
  const hung = await runner.cli(failing("zod"), { env });
  expect([hung.code, hung.stderr]).toEqual([7, expect.stringContaining("1 event could not be sent")]);
  for (const fault of [{}, { WAYSIGN_DATABASE_URL: "nonsense" }]) {
    const passed = await runner.cli(["run", "--", "echo", "fine"], { env: { ...env, ...fault } });
    expect(passed).toMatchObject({ code: 0, stdout: "fine\n" });
  }
});
