import { readFileSync } from "node:fs";
import SwaggerParser from "@apidevtools/swagger-parser";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { serviceKnowledge } from "../../../src/knowledge/remote/service.ts";
import { SERVICE } from "../../../src/surfaces/limits.ts";
import { newTeam, newToken, SHOP, startService } from "../../knowledge/team/support.ts";
import { hasServer, runSql, tablesWith } from "../../support/engines.ts";
import { actor, event, failureEvent, fixEvent, joinProject, revisionEvent } from "../../support/events.ts";
import { makeCertificate } from "../../support/network.ts";
import { missingModule, SOON } from "../../support/sandbox.ts";
import { times } from "../../support/scratch.ts";

const ZOD = { output: missingModule("zod") };

async function served(...flags) {
  const team = await newTeam();
  const operator = team.member("operator");
  const token = await newToken(operator, "east");
  const db = { query: (sql, values) => runSql(team.url, sql, values) };
  return { ...team, db, operator, token, service: await startService(operator, ...flags) };
}

function clientOf({ url }, token) {
  const knowledge = serviceKnowledge(url, { token });
  onTestFinished(() => knowledge.close());
  return knowledge;
}

describe.runIf(hasServer)("the service", () => {
  test("a program records, fixes and votes through any instance, and gets what the command prints", async () => {
    const { operator, token, service } = await served();
    const other = await startService(operator);
    const [fingerprint] = (await service.api(token, "record", { events: [ZOD] })).body.fingerprints;
    const { fix } = (await other.api(token, "fix", { fingerprint, text: "npm i zod" })).body;
    for (const instance of [service, other])
      await instance.api(token, "feedback", { as: "west", fix: fix.id, outcome: "success" });

    const recalled = await service.api(token, "recall", { text: ZOD.output });
    expect(recalled.body.matches).toMatchObject([
      { confidence: "high", fixes: [{ id: fix.id, successes: 1 }] },
    ]);
    expect((await other.api(token, "show", { fingerprint })).body).toEqual(
      await operator.json(["show", fingerprint]),
    );
    expect(await other.api(token, "search", { query: "nothing like it" })).toMatchObject({
      status: 200,
      body: { matches: [] },
    });

    await operator.json(["token", "revoke", "east"]);
    for (const instance of [service, other]) expect((await instance.api(token, "list")).status).toBe(401);
  });

  test("its OpenAPI document is valid, and each route in it exists and wants a token", async () => {
    const { service } = await served();
    const { paths } = await SwaggerParser.validate((await service.send("/openapi.json")).body);
    const { "/health": health, ...operations } = paths;
    expect(operations["/api/search"].post.requestBody.content["application/json"].schema.required).toEqual([
      "query",
    ]);
    for (const path of Object.keys(operations))
      expect((await service.send(path, { body: {} })).status).toBe(401);
    expect(await service.send("/health")).toMatchObject({ status: 200, body: { status: "ok" } });
  });

  test("a token is stored hashed, and reaches only its projects and its kind of access", async () => {
    const { box, member, db, operator, token, service } = await served();
    const secret = member("other", undefined, box.repo({}, "https://git.example/secret/plan"));
    await secret.recordWithFix(missingModule("plan"), "a secret fix");
    await secret.json(["sync"]);
    const [reader, limited, admin] = await Promise.all([
      newToken(operator, "reader", "--read-only"),
      newToken(operator, "limited", "--project", "git.example/team/*", "--admin"),
      newToken(operator, "admin", "--admin"),
    ]);
    const elsewhere = { project: "git.example/secret/plan" };
    const wipe = { project: SHOP, yes: true };
    const calls = [
      [200, reader, "list", elsewhere],
      [403, reader, "record", { events: [ZOD] }],
      [200, limited, "record", { events: [ZOD] }],
      [403, limited, "list", elsewhere],
      [403, limited, "list", { project: "git.example/secret/none" }],
      [403, limited, "forget", { host: "http", all_projects: true, yes: true }],
      [403, limited, "audit", { all_projects: true }],
      [403, token, "forget", wipe],
      [200, admin, "forget", wipe],
    ];
    for (const [status, ...call] of calls)
      expect((await service.api(...call)).status, call.slice(1).join()).toBe(status);
    expect((await service.api(limited, "search", { query: "secret fix" })).body.matches).toEqual([]);

    const { entries } = await operator.json(["audit"]);
    expect(entries[0]).toMatchObject({ action: "forgot", token: "admin" });
    expect(JSON.stringify(await operator.json(["token", "list"]))).not.toContain(token);
    expect([token.length >= 32, await tablesWith(db, token.slice(4))]).toEqual([true, []]);
  });

  test("the calls of sync give a token no more than the operations do", async () => {
    const { operator, token, service } = await served();
    const knowledge = clientOf(service, token);
    const project = await joinProject(knowledge);
    const fix = fixEvent("boom", "npm ci");
    const { fixId, versionId } = fix.payload;
    const approval = event("review", { fixId, versionId, verdict: "approved" });
    const global = fixEvent("boom", "for all", { global: true });
    const { refusals } = await project.push(fix, approval, global);
    expect(refusals.map(({ id }) => id)).toEqual([approval.id]);
    expect((await project.pull({ scopeId: "global" })).changes).toEqual([]);

    const limited = clientOf(service, await newToken(operator, "limited", "--project", SHOP));
    const { projectId, boardId } = project;
    const forbidden = await Promise.allSettled([
      project.forget({}),
      knowledge.tokens({}),
      knowledge.dump({}, async () => {}),
      knowledge.prune({ isRoutine: false, actor }),
      limited.pull({ boardId, scopeId: projectId, after: 0, limit: 10 }),
      limited.push({ boardId, projectId, events: [] }),
      limited.join({ boardId, name: project.project.name, roots: [] }),
      limited.join({ boardId, projectId, name: SHOP, roots: [] }),
    ]);
    expect(forbidden.map(({ reason }) => reason?.code)).toEqual(forbidden.map(() => "forbidden"));
  });

  test("only an admin merges or renames projects, and one for some projects judges no other's global fix", async () => {
    const { operator, token, service } = await served();
    const [writer, admin] = [
      clientOf(service, token),
      clientOf(service, await newToken(operator, "admin", "--admin")),
    ];
    const named = (name) => ({
      name: `git.example/${name}`,
      origin: `git.example/${name}`,
      roots: ["a".repeat(40)],
    });
    const [upstream, fork] = [
      await joinProject(admin, named("upstream")),
      await joinProject(writer, named("fork")),
    ];
    await fork.push(failureEvent("boom"));
    await joinProject(writer, { ...named("upstream"), projectId: fork.projectId });
    const renamed = await joinProject(writer, { ...named("hijacked"), projectId: upstream.projectId });
    expect([(await upstream.stats()).failures, renamed.project.name]).toEqual([0, "git.example/upstream"]);
    expect(await upstream.audit()).toMatchObject([{ action: "named", token: "east" }]);

    const global = fixEvent("boom", "for all", { global: true });
    await upstream.push(global);
    const limited = clientOf(
      service,
      await newToken(operator, "limited", "--admin", "--project", "git.example/fork"),
    );
    const { fixId, versionId } = global.payload;
    const changes = [
      event("review", { fixId, versionId, verdict: "rejected" }),
      revisionEvent(global, "mine"),
    ];
    expect((await (await joinProject(limited, named("fork"))).push(...changes)).refusals).toHaveLength(2);
  });

  test("its audit log is read page by page", async () => {
    const { operator, service } = await served();
    const admin = await newToken(operator, "admin", "--admin");
    const subjectAt = async (offset) =>
      (await service.api(admin, "audit", { all_projects: true, limit: 1, offset })).body.entries[0].subject;
    expect([await subjectAt(0), await subjectAt(1)]).toEqual(["admin (admin)", "east (write)"]);
  });

  test("the pitfalls of whoever runs it are not served", async () => {
    const { operator, token, service } = await served();
    await operator.json(["pitfall", "draft", "My diary: is private", "--global"]);
    expect((await service.api(token, "search", { query: "diary" })).body.matches).toEqual([]);
  });

  test("what a client has not redacted, it does", async () => {
    const { db, token, service } = await served();
    const leak = "postgres://app:tr0ub4dor@db.example/shop";
    const project = await joinProject(clientOf(service, token));
    await project.push(
      failureEvent(`cannot reach ${leak}`),
      fixEvent("boom", `use ${leak}`, { branch: leak }),
    );
    await service.api(token, "record", {
      events: [{ output: `Error: ${leak} refused`, command: `psql ${leak}` }],
    });
    expect(await tablesWith(db, "db.example")).toEqual(expect.arrayContaining(["failures", "fix_versions"]));
    expect(await tablesWith(db, "tr0ub4dor")).toEqual([]);
  });

  test("it refuses other hosts' names, pages, large bodies and bad input", async () => {
    const { token, service } = await served("--public-url", "https://waysign.example");
    const statusOf = async (more) => (await service.send("/api/list", { token, body: {}, ...more })).status;
    const cases = [
      [200, { headers: { host: "waysign.example" } }],
      [403, { headers: { host: "rebound.example" } }],
      [403, { headers: { origin: "https://page.example" } }],
      [403, { headers: { origin: "null" } }],
      [401, { token: `${token}x` }],
      [400, { body: "{ not json" }],
      [400, { body: { limit: "many" } }],
      [413, { headers: { "content-length": SERVICE.operationBytes + 1 } }],
    ];
    for (const [status, more] of cases) expect(await statusOf(more), JSON.stringify(more)).toBe(status);
  });

  test("a token's rate is bounded, and so is guessing, which locks out no token in use", async () => {
    const { operator, token, service } = await served("--rate", "3");
    const other = await newToken(operator, "west");
    const statuses = [];
    for (const one of [...times(4, () => token), other])
      statuses.push((await service.api(one, "list")).status);
    expect(statuses).toEqual([200, 200, 200, 429, 200]);

    for (const guess of times(SERVICE.refusedLoginsPerMinute, (n) => `guess-${n}`))
      await service.api(guess, "list");
    expect(await service.api("one-more", "list")).toMatchObject({
      status: 429,
      headers: { "retry-after": expect.any(String) },
    });
    expect((await service.api(other, "list")).status).toBe(200);
  });

  test("at SIGTERM it answers the request in hand, and takes no other", async () => {
    const { url, db, token, service } = await served();
    const blocker = new pg.Client({ connectionString: url });
    await blocker.connect();
    await blocker.query("BEGIN; LOCK waysign.occurrences");
    const answer = service.api(token, "record", { events: [ZOD] });
    await expect
      .poll(
        () =>
          db.query("SELECT FROM pg_locks WHERE NOT granted AND relation = 'waysign.occurrences'::regclass"),
        SOON,
      )
      .toHaveLength(1);
    service.child.kill("SIGTERM");
    await expect.poll(() => service.send("/health").catch(({ code }) => code), SOON).toBe("ECONNREFUSED");
    await blocker.end();
    expect([(await answer).status, (await service.ended).code]).toEqual([200, 0]);
  });

  test("without its database it answers 503 and does not name it, and then recovers", async () => {
    const { url, token, service } = await served();
    const [server, name] = [url.replace(/\w+$/, "postgres"), url.match(/\w+$/)[0]];
    await runSql(server, `ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
    await runSql(server, "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = $1", [
      name,
    ]);
    const answers = [await service.send("/health"), await service.api(token, "list")];
    expect(answers.map(({ status }) => status)).toEqual([503, 503]);
    expect(JSON.stringify(answers)).not.toContain(name);
    await runSql(server, `ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
    expect((await service.api(token, "list")).status).toBe(200);
  });

  test("beyond loopback it wants TLS and its own name", async () => {
    const operator = (await newTeam()).member("operator");
    const refusal = async (...flags) =>
      (await operator.json(["serve", "--listen", "0.0.0.0", ...flags], { exit: 2 })).error.next;
    expect(await refusal()).toContain("--tls-cert");
    expect(await refusal("--behind-proxy")).toContain("--public-url");
  });

  test("a client over TLS needs no database, and a service that is away is an error", async () => {
    const { box, member } = await newTeam();
    const { cert, key } = makeCertificate(box.folder("tls"));
    const operator = member("operator");
    const token = await newToken(operator, "east");
    const service = await startService(operator, "--tls-cert", cert, "--tls-key", key);
    const variables = { WAYSIGN_SERVICE_URL: service.url, WAYSIGN_SERVICE_TOKEN: token };
    const [east, west] = ["east", "west"].map((name) =>
      member(name, { ...variables, WAYSIGN_SERVICE_CA_FILE: cert }),
    );
    expect((await member("wary", variables).json(["sync"], { exit: 4 })).error.next).toContain(
      "service.ca_file",
    );

    await east.recordWithFix(ZOD.output, "npm i zod");
    await east.json(["sync"]);
    expect((await west.json(["recall"], { input: ZOD.output })).matches[0].fixes[0].text).toBe("npm i zod");
    expect((await service.send("/health", { ca: readFileSync(cert) })).status).toBe(200);

    service.child.kill("SIGKILL");
    await service.ended;
    await west.record(missingModule("yaml"));
    for (const args of [["list"], ["sync"], ["search", "yaml"]]) await west.json(args, { exit: 4 });
    expect((await west.json(["status"])).outbox.pending).toBe(1);
  });
});
