// A write applies to what its caller has seen, and its answer says what really happened.
import { describe, expect, test } from "vitest";
import { addAgent } from "../../coord/agents/heartbeat.ts";
import { forget } from "../../src/fixes/cleanup/forget.ts";
import { markdownExport } from "../../src/fixes/errkb/operations/export.ts";
import { feedback, fix } from "../../src/fixes/operations/fix-and-feedback.ts";
import { record } from "../../src/fixes/operations/record.ts";
import { approve, reject } from "../../src/fixes/operations/review.ts";
import { list, show } from "../../src/fixes/operations/show-and-list.ts";
import { renderFixed } from "../../src/fixes/render/fixes.ts";
import { pitfallDraft } from "../../src/guides/pitfalls/operations/draft.ts";
import { configSet } from "../../src/install/config/operations.ts";
import { handleCommandResult } from "../../src/recall/command-end/command-result.ts";
import { mute } from "../../src/recall/notices/operations.ts";
import { recall } from "../../src/recall/operations/recall.ts";
import { hasServer } from "../support/engines.ts";
import { missingModule } from "../support/sandbox.ts";
import { filesWith } from "../support/scratch.ts";
import { newShop } from "../surfaces/ui/support.ts";

const OUTPUT = missingModule("dayjs");

async function withFix() {
  const shop = await newShop();
  const act = (operation, input) => shop.act("west", operation, input);
  const [fingerprint] = (await act(record, { events: [{ output: OUTPUT }] })).fingerprints;
  const write = (text, more = {}) => act(fix, { fingerprint, text, ...more });
  const { id } = (await write("one")).fix;
  return { shop, act, fingerprint, write, id, shown: async () => (await act(show, { fingerprint })).failure };
}

describe.runIf(hasServer)("what was seen", () => {
  test("a vote or a revision for a version that has been replaced is refused, also from another machine", async () => {
    const { shop, act, fingerprint, write, id, shown } = await withFix();
    await shown();
    await shop.member("east").json(["fix", fingerprint, "two", "--revise", id, "--version", "1"]);
    const stale = /is at version 2 now, and not at version 1/;
    await expect(write("mine", { revise: id, version: 1 })).rejects.toThrow(stale);
    await expect(act(feedback, { fix: id, version: 1, outcome: "failure" })).rejects.toThrow(stale);
    expect((await shown()).fixes).toMatchObject([{ text: "two", version: 2, failures: 0 }]);
    expect((await act(feedback, { fix: id, version: 2, outcome: "failure" })).fix.failures).toBe(1);
  });

  test("an earlier or a rejected text is not called saved, and is not made global", async () => {
    const { act, write, id, shown } = await withFix();
    await write("two", { revise: id });
    const earlier = await write("one", { global: true });
    expect(earlier).toMatchObject({
      outcome: "earlier",
      changed: false,
      fix: { text: "two", global: false },
    });
    expect(renderFixed(earlier)).toMatch(/^Nothing was saved: this is an earlier text/);
    expect((await write("two")).outcome).toBe("known");

    await act(approve, { fix: id, yes: true });
    expect(renderFixed(await write("three", { revise: id }))).toMatch(
      /^The fix is saved as version 3. It waits/,
    );
    await act(reject, { fix: id, version: 3, yes: true });
    expect(await write("three", { revise: id })).toMatchObject({ outcome: "rejected", changed: false });
    expect((await write("four", { revise: id })).fix.version).toBe(4);

    await act(approve, { fix: id, yes: true });
    expect((await act(markdownExport, {})).markdown.match(/\b(two|three|four)\b/g)).toEqual(["four", "two"]);
    await act(reject, { fix: id, yes: true });
    expect((await act(markdownExport, {})).markdown).not.toMatch(/\bfour\b/);
    expect(renderFixed(await write("four"))).toMatch(/^A person has rejected this very text/);
    expect((await shown()).fix_count).toBe(0);
    await act(recall, { text: OUTPUT });
    expect((await act(list, { kind: "pending" })).total).toBe(1);
  });

  test("forget refuses to erase a fix or a version that its preview did not have", async () => {
    const { act, fingerprint, write, id } = await withFix();
    const preview = async () => (await act(forget, { fingerprint })).digest;
    for (const more of [{}, { revise: id }]) {
      const digest = await preview();
      await write(`news ${more.revise}`, more);
      await expect(act(forget, { fingerprint, seen: digest, yes: true })).rejects.toThrow(
        /changed since you saw it/,
      );
    }
    const digest = await preview();
    await act(record, { events: [{ output: OUTPUT }] });
    expect(await act(forget, { fingerprint, seen: digest, yes: true })).toMatchObject({
      fixes: 2,
      occurrences: 2,
    });
  });

  test("a pending failure is erased from the board alone, and what agents have hit stays", async () => {
    const shop = await newShop();
    const act = (operation, input) => shop.act("west", operation, input);
    await act(record, { events: [{ output: OUTPUT }] });
    const hit = await act(recall, { text: OUTPUT });
    const pasted = await act(recall, { text: "Error: no ledger for Zarniwoop" });
    await act(recall, { text: missingModule("sample"), dry_run: true });
    await act(forget, { fingerprint: pasted.fingerprint, pending: true });
    expect((await act(list, { kind: "pending" })).total).toBe(2);

    const away = { env: { WAYSIGN_DATABASE_URL: `${shop.url}_missing` } };
    const { stdout } = await shop.cli(["forget", pasted.fingerprint, "--pending", "--yes"], away);
    expect(stdout).toBe(`Forgot what \`recall\` kept of failure ${pasted.fingerprint} on this board.\n`);
    await act(forget, { fingerprint: hit.fingerprint, pending: true, yes: true });
    expect([(await act(list, { kind: "pending" })).total, filesWith("Zarniwoop", shop.box.root)]).toEqual([
      0,
      [],
    ]);
    expect((await act(list, {})).failures).toMatchObject([{ fingerprint: hit.fingerprint, occurrences: 1 }]);
  });

  test("the preview of a notice is what a new agent then gets, and says why there is none", async () => {
    const { shop, act, fingerprint } = await withFix();
    await act(pitfallDraft, { text: "Modules go missing", from: fingerprint, solution: "Install them" });
    const preview = async () =>
      (await act(recall, { text: OUTPUT, command: "node app.js", notice: true })).notice;
    const { text } = await preview();
    const workspace = await shop.workspace();
    const agent = addAgent(workspace.board, "north", { worktree: null, branch: null, host: "cli" });
    const failed = { output: OUTPUT, command: "node app.js", exitCode: 1 };
    const { notice } = await handleCommandResult(workspace, failed, {
      agent: () => agent,
      offersCapture: false,
    });
    expect(text).toMatch(/> one[\s\S]*Install them/);
    expect(text).toBe(notice);

    await act(mute, { fingerprint });
    expect(await preview()).toEqual({ text: null, why_none: expect.stringContaining("is muted") });
    await act(configSet, { key: "notices.fixes", value: "false" });
    expect((await preview()).why_none).toContain("notices.fixes");
  });
});
