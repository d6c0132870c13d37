// How a change reaches another machine's board without any command there, and who renews its lease meanwhile.

import { describe, expect, test } from "vitest";
import { allTasks } from "../../../coord/tasks/task.ts";
import { allFixes } from "../../../src/fixes/board-copy/fixes/fix-copy.ts";
import { send } from "../../../src/work/mail/operations.ts";
import { reserve } from "../../../src/work/reservations/operations.ts";
import { sync } from "../../../src/work/sharing/operations.ts";
import { sharingView } from "../../../src/work/sharing/views.ts";
import { claim } from "../../../src/work/tasks/operations/claim.ts";
import { taskAdd } from "../../../src/work/tasks/operations/write.ts";
import { newToken, startService } from "../../knowledge/team/support.ts";
import { hasServer, runSql } from "../../support/engines.ts";
import { FakeHost } from "../../support/host.ts";
import { connect } from "../../support/mcp.ts";
import { silentPort } from "../../support/network.ts";
import { PGBOUNCER, startPgBouncer } from "../../support/pgbouncer.ts";
import { missingModule, SOON } from "../../support/sandbox.ts";
import { refusalOf, SHARING, sharingTeam } from "./support.ts";

const WITH_DAEMON = { SANDBOX_RUNTIME: "" };

/** A host whose hooks and shell have the machine's variables. */
function hostOn(box, { cwd, env }) {
  const onMachine = { spawn: (folder, command, options) => box.spawn(folder, command, { ...options, env }) };
  return FakeHost.started(onMachine, cwd);
}

const renewals = async (url) =>
  (await runSql(url, "SELECT renewed_ms FROM waysign.task_boards WHERE machine = 'cloud'"))[0]?.renewed_ms;

/** Waits until the machine "cloud" has renewed its lease twice more. */
async function expectRenewals(url) {
  for (const _turn of [1, 2]) {
    const before = await renewals(url);
    await expect.poll(() => renewals(url), SOON).not.toBe(before);
  }
}

describe.runIf(hasServer)("following the team", () => {
  async function expectNewsToArrive({ box, machine }, variables) {
    const [desk, cloud] = [machine("desk"), machine("cloud", { ...variables, ...SHARING, ...WITH_DAEMON })];
    const host = await hostOn(box, cloud);
    const board = await cloud.board();
    await desk.act("lead", taskAdd, { title: "Refunds" });
    await expect.poll(() => allTasks(board).length, SOON).toBe(1);

    await desk.act("lead", reserve, { paths: ["pay.ts"] });
    await desk.act("lead", send, { to: "claude-shop@cloud", text: "Hello from afar" });
    await desk.recordWithFix(missingModule("zod"), "Run npm ci");
    await desk.act("lead", sync);
    await expect
      .poll(() => [allFixes(board).length, board.number("SELECT count(*) FROM messages")], SOON)
      .toEqual([1, 1]);
    expect(await host.bash("true")).toContain("From lead@desk:\n> Hello from afar");
    expect(await host.edit("pay.ts")).toContain("reserved by lead@desk");
    expect(await host.edit("pay.ts")).toBeUndefined();
    return { desk, host };
  }

  test("through the service, a daemon brings tasks, mail and fixes, and reports a host that has died", async () => {
    const team = await sharingTeam();
    const operator = team.machine("operator", team.database);
    const service = await startService(operator);
    const token = await newToken(operator, "cloud");
    const { desk, host } = await expectNewsToArrive(team, {
      WAYSIGN_SERVICE_URL: service.url,
      WAYSIGN_SERVICE_TOKEN: token,
    });
    const listeners =
      "SELECT FROM pg_stat_activity WHERE datname = current_database() AND query ~ '^(LISTEN|SELECT$)'";
    expect(await runSql(team.url, listeners)).toHaveLength(1);

    await host.json(["claim", "T-1"]);
    await host.kill();
    await expect
      .poll(async () => (await refusalOf(desk.act("bob", claim, { task: "T-1" }))).code, SOON)
      .toBe("none");
    service.child.kill("SIGTERM");
    expect(await service.ended).toMatchObject({ code: 0, stderr: "" });
  });

  test.runIf(PGBOUNCER)("behind PgBouncer, where no notification arrives, they still come", async () => {
    const team = await sharingTeam();
    await expectNewsToArrive(team, { WAYSIGN_DATABASE_URL: await startPgBouncer(team.url) });
  });

  test("fixes come promptly to a board that does not share its tasks, and no task does", async () => {
    const { box, machine, database, url } = await sharingTeam();
    const [desk, cloud] = [machine("desk"), machine("cloud", { ...database, ...WITH_DAEMON })];
    await cloud.act("ada", sync);
    await hostOn(box, cloud);
    await desk.act("lead", taskAdd, { title: "Refunds" });
    await desk.recordWithFix(missingModule("zod"), "Run npm ci");
    await desk.act("lead", sync);
    const board = await cloud.board();
    await expect.poll(() => allFixes(board).length, SOON).toBe(1);
    expect([allTasks(board), await renewals(url)]).toEqual([[], undefined]);
  });

  test("without a daemon, the MCP server and run renew the lease", async () => {
    const { box, machine, database, url } = await sharingTeam();
    const desk = machine("desk");
    const cloud = machine("cloud", { ...database, ...SHARING, WAYSIGN_STALE_AFTER: "3s" });
    await desk.act("lead", taskAdd, { title: "Refunds" });
    const running = cloud.start(["run", "--", "cat"], { input: null });
    await expectRenewals(url);
    running.child.stdin.end();
    expect(await running.ended).toMatchObject({ code: 0, stderr: "" });

    const { call } = await connect(box, cloud.cwd, { env: { ...cloud.env, WAYSIGN_AGENT: "ada" } });
    expect(await call("claim", { task: "T-1" })).toContain("T-001");
    expect(await call("status")).toContain("lead@desk");
    await expectRenewals(url);
  });

  test("a hook answers while the server hangs, and has not tried to reach it", async () => {
    const { box, machine } = await sharingTeam();
    const cloud = machine("cloud", {
      ...SHARING,
      WAYSIGN_SERVICE_URL: `http://127.0.0.1:${await silentPort()}`,
    });
    const host = await hostOn(box, cloud);
    await host.bash("true");
    expect(sharingView(await cloud.board())).toMatchObject({ synced_at: null, error: null });
  });
});
