import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { knowledgeLocationOf } from "../../../src/core/workspace/knowledge-location.ts";
import { newTeam, newToken, SHOP, startService } from "../../knowledge/team/support.ts";
import { hasServer, newServerDatabase, runSql } from "../../support/engines.ts";
import { missingModule, Sandbox, SOON } from "../../support/sandbox.ts";
import { filesWith, writeFiles } from "../../support/scratch.ts";

const headlinesAt = async (url) =>
  (await runSql(url, "SELECT headline FROM waysign.failures ORDER BY 1")).map(
    ({ headline }) => /'(.*)'/.exec(headline)[1],
  );

/** A developer on the embedded database, whose board no longer holds the history. */
async function developer() {
  const box = new Sandbox();
  const shop = box.repo({}, `https://${SHOP}.git`);
  const earlier = box.clone(shop);
  await box.record(earlier, missingModule("zod"));
  const fix = await box.recordWithFix(earlier, missingModule("zod"), "npm i zod");
  await box.json(earlier, ["feedback", fix.id, "--outcome", "success"], { as: "west" });
  await box.json(earlier, ["sync"]);
  return { box, shop };
}

describe.runIf(hasServer)("team join", () => {
  test("it previews, moves this project's whole history, and leaves a private one embedded", async () => {
    const [{ box, shop }, url] = [await developer(), await newServerDatabase()];
    const diary = box.repo();
    await box.record(diary, missingModule("diary"));
    writeFiles(box.env.WAYSIGN_HOME, { "config.yaml": "# Mine.\nmachine: desk\n" });
    const address = url.replace("admin@", "admin:tr0ub4dor@");

    const preview = await box.json(shop, ["team", "join", address]);
    expect(preview).toMatchObject({ joined: false, project: SHOP, failures: 1, occurrences: 2, fixes: 1 });
    expect(await runSql(url, "SELECT FROM pg_namespace WHERE nspname = 'waysign'")).toEqual([]);

    const printed = [
      await box.cli(shop, ["team", "join", address, "--yes"]),
      await box.cli(shop, ["config"]),
    ];
    await box.json(shop, ["team", "join", url, "--yes"]);
    const teammate = (await newTeam(url)).member("laptop", undefined, box.clone(shop));
    expect((await teammate.json(["recall"], { input: missingModule("zod") })).matches).toMatchObject([
      { fixes: [{ text: "npm i zod", successes: 1 }] },
    ]);
    expect((await teammate.json(["stats"])).occurrences).toBe(2);

    await box.record(shop, missingModule("yaml"));
    await expect.poll(() => headlinesAt(url), SOON).toEqual(["yaml", "zod"]);
    expect((await box.json(diary, ["list"])).failures).toHaveLength(1);
    expect((await box.json(shop, ["daemon", "stop"])).stopped_pids).toHaveLength(2);

    const secrets = join(box.env.WAYSIGN_HOME, "secrets.env");
    expect(filesWith("tr0ub4dor", box.root)).toEqual([secrets]);
    expect([statSync(secrets).mode & 0o077, JSON.stringify(printed).includes("tr0ub4dor")]).toEqual([
      0,
      false,
    ]);
    expect(readFileSync(join(box.env.WAYSIGN_HOME, "config.yaml"), "utf8")).toMatch(
      /^# Mine.\nmachine: desk\n/,
    );
  });

  test("through a service, the token is kept for hooks that get no environment", async () => {
    const [{ box, shop }, team] = [await developer(), await newTeam()];
    const operator = team.member("operator", undefined, team.box.folder("anywhere"));
    const env = { WAYSIGN_SERVICE_TOKEN: await newToken(operator, "desk", "--project", SHOP) };
    const { url, child } = await startService(operator);
    const bad = await box.recordWithFix(shop, missingModule("zod"), "a bad idea");
    await box.json(shop, ["reject", bad.id, "--yes"]);
    await box.json(shop, ["team", "join", url, "--yes"], { env });
    await box.record(shop, missingModule("yaml"));
    await expect.poll(() => headlinesAt(team.url), SOON).toEqual(["yaml", "zod"]);
    expect(await box.json(shop, ["stats"])).toMatchObject({ occurrences: 4, fixes: 2 });
    const { matches } = await box.json(shop, ["recall"], { input: missingModule("zod") });
    expect(matches[0].fixes).toMatchObject([{ text: "npm i zod" }]);

    child.kill("SIGKILL");
    const leave = ["team", "join", "embedded", "--yes"];
    expect((await box.json(shop, leave, { exit: 4 })).error.next).toContain("--without-history");
    await box.json(shop, [...leave, "--without-history"]);
    expect((await box.json(shop, ["stats"])).failures).toBe(2);
  });

  test("what was forgotten stays so, through a second clone's move, a late joiner, and the way back", async () => {
    const [{ box, shop }, url] = [await developer(), await newServerDatabase()];
    const [second, forget] = [box.clone(shop), (failure) => box.json(shop, ["forget", failure, "--yes"])];
    const { fingerprint } = await box.recordWithFix(second, missingModule("quokka"), "feed it");
    await box.json(second, ["sync"]);
    await box.json(second, ["daemon", "stop"]);
    await forget(fingerprint);
    await box.json(shop, ["team", "join", url, "--yes"]);
    await box.json(second, ["sync"]);
    expect([await headlinesAt(url), filesWith("quokka", second)]).toEqual([["zod"], []]);

    const [late, env] = [box.clone(shop), box.machine()];
    const known = await box.record(late, missingModule("zod"), { env });
    await box.json(late, ["sync"], { env });
    await forget(known);
    expect((await box.json(late, ["team", "join", url, "--yes"], { env })).warnings.join()).toContain(
      "left out",
    );
    await box.json(shop, ["team", "join", "embedded", "--yes"]);
    expect([await headlinesAt(url), (await box.json(shop, ["list"])).failures]).toEqual([[], []]);
  });

  test("a token for another project, or an address that does not answer, changes nothing", async () => {
    const [{ box, shop }, team] = [await developer(), await newTeam()];
    const operator = team.member("operator");
    const env = {
      WAYSIGN_SERVICE_TOKEN: await newToken(operator, "other", "--project", "git.example/other"),
    };
    const { url } = await startService(operator);
    await box.json(shop, ["team", "join", url, "--without-history", "--yes"], { env, exit: 5 });
    await box.json(shop, ["team", "join", `${await newServerDatabase()}_typo`, "--yes"], { exit: 4 });
    expect((await box.json(shop, ["stats"])).occurrences).toBe(2);
  });
});

test("a project's entry beats a variable, a clone cannot choose its entry, and a secret stays with its address", async () => {
  const box = new Sandbox({ firstStart: true });
  writeFiles(box.env.WAYSIGN_HOME, {
    "config.yaml": `knowledge_bases:
  git.example/team/*: https://team.example
  git.example/team/Private: embedded
  https://git.example/team/pay.git: embedded
  git.example/team/secret-*: embedded
  "**": embedded
  git.example/stranger/*: https://default.example`,
    "secrets.env": "\uFEFF# Mine\r\n  \r\nstray\r\n export WAYSIGN_SERVICE_TOKEN='for-the-default'\r\n",
  });
  const secrets = join(box.env.WAYSIGN_HOME, "secrets.env");
  const env = { WAYSIGN_SERVICE_URL: "https://default.example" };
  const baseFor = async (name, files = {}) =>
    knowledgeLocationOf(await box.workspace(box.repo(files, `git@git.example:${name}.git`), { env }));
  chmodSync(secrets, 0o644);
  await expect(baseFor("team/shop")).rejects.toMatchObject({ next: expect.stringContaining("chmod 600") });
  chmodSync(secrets, 0o600);

  expect(await baseFor("team/shop")).toEqual({ kind: "service", url: "https://team.example" });
  for (const name of ["Private", "pay", "secret-plan"])
    expect(await baseFor(`team/${name}`)).toEqual({ kind: "embedded" });
  expect(await baseFor("stranger/tool", { ".waysign.yaml": `project: ${SHOP}\n` })).toEqual({
    kind: "service",
    url: "https://default.example",
    secret: "for-the-default",
  });
});
