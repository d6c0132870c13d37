import { describe, expect, test } from "vitest";
import { approvedCase, newProject } from "../guides/playbooks/support.ts";
import { hasServer } from "../support/engines.ts";
import { missingModule } from "../support/sandbox.ts";

describe.skipIf(!hasServer)("the audit log", () => {
  test("names the failures and cases that still exist, and nothing that was forgotten", async () => {
    const west = await newProject();
    const { json, cli, record, recordWithFix } = west;
    const fix = await recordWithFix(missingModule("quillon"), "Install it");
    const other = await record("Error: table coupons is locked");
    await json(["approve", fix.id, "--yes"]);
    await json(["link", fix.fingerprint, other]);
    await json(["link", fix.fingerprint, other, "--undo"]);
    const { id } = await approvedCase(west);
    const quillon = { kind: "failure", id: fix.fingerprint, title: expect.stringContaining("quillon") };
    const both = expect.arrayContaining([quillon, expect.objectContaining({ id: other })]);
    expect((await json(["audit"])).entries).toMatchObject([
      { action: "approved", links: [{ kind: "case", id, title: expect.stringContaining("Lost a GPU") }] },
      { action: "unlinked", links: both },
      { action: "linked", links: both },
      { subject: `fix ${fix.id}, version 1`, links: [quillon] },
    ]);
    expect((await cli(["audit"])).stdout).toMatch(/version 1\n +> .*quillon/);

    await json(["forget", fix.fingerprint, "--yes"]);
    expect(JSON.stringify(await json(["audit"]))).not.toContain("quillon");
    await record(missingModule("quillon"));
    const { entries } = await json(["audit"]);
    expect([entries[0], entries.at(-1)]).toMatchObject([{ action: "forgot", links: [] }, { links: [] }]);
  });
});
