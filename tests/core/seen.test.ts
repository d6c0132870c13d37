// Each decision of a person is refused if its subject has changed since it was listed, or during the prompt.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { feedback, fix as recordFix } from "../../src/fixes/operations/fix-and-feedback.ts";
import { record } from "../../src/fixes/operations/record.ts";
import { approve, reject, review } from "../../src/fixes/operations/review.ts";
import { show } from "../../src/fixes/operations/show-and-list.ts";
import { libraryAdd } from "../../src/guides/library/operations/add.ts";
import { libraryList } from "../../src/guides/library/operations/cards.ts";
import {
  libraryCapture,
  libraryReview,
  libraryStage,
} from "../../src/guides/library/operations/conversations.ts";
import { libraryAbsorb } from "../../src/guides/library/operations/topics.ts";
import { pitfallEdit, pitfallHit } from "../../src/guides/pitfalls/operations/change.ts";
import {
  rulesDemote,
  rulesList,
  rulesPromote,
  rulesReject,
} from "../../src/guides/pitfalls/operations/rules.ts";
import { caseApprove, caseList, caseReject, caseShow } from "../../src/guides/playbooks/operations/cases.ts";
import { evidence } from "../../src/guides/playbooks/operations/evidence.ts";
import { investigate } from "../../src/guides/playbooks/operations/investigate.ts";
import { packageAdd, packageSet } from "../../src/guides/playbooks/operations/packages.ts";
import { done } from "../../src/work/tasks/operations/status-changes.ts";
import { NOTES } from "../guides/library/support.ts";
import { pitfallText } from "../guides/pitfalls/support.ts";
import { newProject, onServer } from "../guides/playbooks/support.ts";
import { newToken, startService } from "../knowledge/team/support.ts";
import { freePort } from "../support/network.ts";
import { runAs } from "../support/operations.ts";
import { missingModule } from "../support/sandbox.ts";
import { times, writeFiles } from "../support/scratch.ts";

const yes = true;
const expectChanged = (decision, words = "") =>
  expect(decision).rejects.toMatchObject({ code: "changed", message: expect.stringContaining(words) });

/** Runs operations as a member. With `meanwhile`, the prompt is answered with yes once that has run. */
const actorOf = (box, member) => (operation, input, meanwhile) =>
  runAs(box, member, operation, input, { confirm: () => Promise.resolve(meanwhile()).then(() => true) });

async function newPair() {
  const project = await newProject();
  return { project, west: actorOf(project.box, project), east: actorOf(project.box, project.member("east")) };
}

async function newFix(act, name) {
  const [fingerprint] = (await act(record, { events: [{ output: missingModule(name) }] })).fingerprints;
  const { id } = (await act(recordFix, { fingerprint, text: "Run npm ci" })).fix;
  const shown = async () => (await act(show, { fingerprint })).failure.fixes[0];
  return { id, fingerprint, shown, seen: (await shown()).digest };
}

onServer("a decision applies to what was seen", () => {
  test("on a fix and its revision, also through a service and when two people decide at once", async () => {
    const { project, west } = await newPair();
    const { id, fingerprint, shown, seen } = await newFix(west, "zod");
    const [token, service] = await Promise.all([newToken(project, "boss", "--admin"), startService(project)]);
    const north = actorOf(
      project.box,
      project.member("north", { WAYSIGN_SERVICE_URL: service.url, WAYSIGN_SERVICE_TOKEN: token }),
    );
    await west(feedback, { fix: id, outcome: "success" });
    expect((await north(review)).fixes).toMatchObject([{ digest: seen }]);

    const rejection = () => west(reject, { fix: id, seen, yes });
    await expectChanged(north(approve, { fix: id, global: true }, rejection), "Version 1 is rejected");
    expect(await service.api(token, "approve", { fix: id, seen, yes })).toMatchObject({
      status: 409,
      body: { error: { code: "changed" } },
    });
    const rejected = await shown();
    expect(rejected).toMatchObject({ rejected: true, global: false });
    const overruled = await service.api(token, "approve", {
      fix: id,
      seen: rejected.digest,
      global: true,
      yes,
    });
    expect(overruled.body.fix).toMatchObject({ approved: true, global: true });

    const approved = await shown();
    await west(recordFix, { fingerprint, revise: id, global: true, text: "Run pnpm install" });
    await expectChanged(west(reject, { fix: id, seen: approved.digest, yes }), "version 2 waits");
    const revision = { fix: id, version: 2, seen: (await shown()).digest, yes };
    const outcomes = await Promise.allSettled([west(approve, revision), north(reject, revision)]);
    expect(outcomes.map(({ reason }) => reason?.code ?? "made").sort()).toEqual(["changed", "made"]);
    expect((await shown()).version).toBe(outcomes[0].reason ? 1 : 2);
  });

  test("on the board's copy of a fix, at the prompt, while the knowledge base is away", async () => {
    const { project, west } = await newPair();
    const { id, seen } = await newFix(west, "zod");
    const env = {
      ...project.env,
      WAYSIGN_DATABASE_URL: `postgres://waysign@127.0.0.1:${await freePort()}/away`,
    };
    const away = actorOf(project.box, { ...project, env });
    await expect(away(approve, { fix: id, seen, yes })).rejects.toMatchObject({ isUnavailable: true });
    await expectChanged(away(approve, { fix: id }, () => away(reject, { fix: id, yes })));
    expect((await away(approve, { fix: id }, () => {})).fix.approved).toBe(true);
  });

  test("on a case and a package", async () => {
    const { west, east } = await newPair();
    const { id: task } = (await west(investigate, { title: "Lost a GPU" })).task;
    const add = (finding, more) =>
      west(evidence, {
        task,
        finding,
        source: finding.toLowerCase().replaceAll(" ", "-"),
        supports: "off-bus",
        ...more,
      });
    await add("The kernel lost it", { kind: "log" });
    await west(done, { task, summary: "Reseated" });
    const [{ id, digest: seen }] = (await west(caseList)).waiting;

    await expectChanged(west(caseApprove, { case: task }, () => add("Seven of eight", { probe: "count" })));
    await expectChanged(west(caseReject, { case: task, reason: "Weak", seen, yes }));
    expect((await west(caseList)).cases).toEqual([]);
    await west(caseApprove, { case: task, seen: (await west(caseShow, { case: task })).digest, yes });

    await west(packageAdd, { name: "rack", case: [id], yes });
    const removal = () => east(packageSet, { name: "rack", status: "removed", yes });
    await expectChanged(west(packageSet, { name: "rack", status: "active" }, removal));
    const rejection = () => east(caseReject, { case: id, reason: "The power supply", yes });
    await expectChanged(west(caseApprove, { case: task }, rejection), "left it rejected");
    const taskAt = async (member) => (await member(caseShow, { case: id })).task;
    expect([await taskAt(west), await taskAt(east)]).toEqual([task, null]);
    const listed = async (filter) => (await west(caseList, filter)).cases.length;
    expect([
      await listed({ status: "rejected" }),
      await listed({ status: "short" }),
      await listed({ offset: 1 }),
    ]).toEqual([1, 0, 0]);
  });

  test("on a rule, which one more hit does not change", async () => {
    const { project, west } = await newPair();
    const hits = times(3, () => new Date().toISOString());
    writeFiles(project.cwd, { "docs/pitfalls/a.md": pitfallText({ head: "id: P-a", hits }) });
    const id = "P-a";
    await expectChanged(
      west(rulesPromote, { id }, () => west(pitfallEdit, { id, prevention: "Use npm ci." })),
    );
    await expectChanged(
      west(rulesPromote, { id }, () => west(rulesReject, { id, yes })),
      "It is rejected",
    );

    const [{ digest: seen }] = (await west(rulesList)).rejected;
    await west(pitfallHit, { id, context: "again" });
    const {
      rules: [standing],
    } = await west(rulesPromote, { id, seen, yes });
    await expectChanged(west(rulesReject, { id, seen, yes }), "It is a standing rule");
    await expectChanged(west(rulesDemote, { id }, () => west(rulesPromote, { id, rule: "Reworded", yes })));
    await expectChanged(west(rulesDemote, { id, seen: standing.digest, yes }));
    expect(await west(rulesList)).toMatchObject({ rules: [{ text: "Reworded" }], rejected: [] });
  });

  test("on a topic, which quotes no card that was edited or made private during the prompt", async () => {
    const { project, west } = await newPair();
    const notes = project.box.folder("notes");
    writeFiles(notes, NOTES);
    await west(libraryAdd, { sources: [notes] });
    const listed = async (kind) => (await west(libraryList)).documents.filter((one) => one.kind === kind);
    const card = (await listed("card")).find(({ title }) => title === "Kestrel rollout");
    const file = join(project.env.WAYSIGN_HOME, "library", card.path);
    const edit = (before, after) => () =>
      writeFileSync(file, readFileSync(file, "utf8").replaceAll(before, after));
    const choice = { topic: "Rollouts", card: [card.id] };

    await expectChanged(west(libraryAbsorb, choice, edit("ten hosts", "all hosts")), card.path);
    await expectChanged(west(libraryAbsorb, choice, edit(/^visibility: .*/gm, "visibility: private")));
    expect(await listed("topic")).toEqual([]);
    const sameTopic = () => west(libraryAbsorb, { ...choice, yes });
    await expectChanged(west(libraryAbsorb, choice, sameTopic), "written meanwhile");

    const { proposals } = await west(libraryAbsorb, { ...choice, topic: "Kestrel" }, () => {});
    expect(proposals).toMatchObject([{ visibility: "private", written: { conflicts: 0 } }]);
  });

  test("on a conversation, whose edited file stays", async () => {
    const { project, west } = await newPair();
    project.configure({ library: { conversations: true } });
    await west(libraryCapture, {
      session: "chat",
      user: "Why do we store times in UTC?",
      agent: "Because summer time repeats an hour.",
    });
    const [{ id, path, digest }] = (await west(libraryStage)).staged;
    const file = join(project.env.WAYSIGN_HOME, "library", path);

    await expectChanged(
      west(libraryReview, { id, reject: true }, () => appendFileSync(file, "> And skips one.\n")),
      "edited",
    );
    await expectChanged(west(libraryReview, { id, topic: "Time", seen: digest, yes }));
    expect(readFileSync(file, "utf8")).toMatch(/status: "?pending[\s\S]*And skips one/);
    const [{ digest: seen }] = (await west(libraryReview)).pending;
    const outcomes = await Promise.allSettled(
      [{ topic: "Time" }, { reject: true }].map((decision) =>
        west(libraryReview, { id, seen, yes, ...decision }),
      ),
    );
    expect(outcomes.map(({ reason }) => reason?.code ?? "made").sort()).toEqual(["changed", "made"]);
  });
});
