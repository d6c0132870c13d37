import { expect, test } from "vitest";
import { missingModule, Sandbox } from "../../support/sandbox.ts";

const entry = (fix, { name = "zod", status = "fixed" } = {}) => `## E-0001 · A missing module
<!-- errkb: sig=aaaaaaaaaaaa cat=other first=2026-10-19T08:00:00Z -->

- First seen: 2026-10-19 08:00 · Last seen: 2026-10-20 09:30 · Hits: 4
- Trigger: reading the docs
- Raw message:
  \`\`\`text
  Error: Cannot find module '${name}'
  \`\`\`
- Fix:
  ${fix.join("\n  ")}
- Status: \`${status}\`
- Notes:
  Use postgres://app:tr0ub4dor@db.example
`;
const HISTORY = ["Run npm ci", "<!-- errkb-history: v1 -->", "Run npm i"];

test("an import fingerprints anew, keeps versions and counts, and a repeat or its own export adds nothing", async () => {
  const box = new Sandbox();
  const [repo, other] = [box.repo(), box.repo()];
  const importing = (input, cwd = repo) => box.json(cwd, ["markdown", "import", "-"], { input });
  const shown = async (cwd = repo) => {
    const { matches } = await box.json(cwd, ["recall"], { input: missingModule("zod") });
    expect(matches[0].confidence).toBe("likely");
    return (await box.json(cwd, ["show", matches[0].id])).failure;
  };
  const file = entry(HISTORY) + entry(["Give up"], { name: "yaml", status: "wontfix" });
  expect(await importing(file)).toMatchObject({
    imported: 2,
    warnings: [expect.stringContaining("wontfix")],
  });
  const expected = {
    occurrences: 4,
    first_seen: "2026-10-19T08:00:00.000Z",
    last_seen: "2026-10-20T09:30:00.000Z",
    fixes: [
      {
        version: 2,
        approved: false,
        text: "Run npm ci\n\nNotes: Use postgres://app:<secret>@db.example",
        earlier_versions: [{ text: "Run npm i" }],
      },
    ],
  };
  const failure = await shown();
  expect(failure).toMatchObject(expected);

  const { stdout: exported } = await box.cli(repo, ["markdown", "export"]);
  for (const again of [file, exported]) expect((await importing(again)).imported).toBe(0);
  await importing(exported, other);
  expect(await shown(other)).toMatchObject(expected);

  const odd = "## E-1 · linker trouble\n- Raw message: all tests passed\n## E-2 · ok\n- Raw message: $ make";
  await importing(odd);
  expect((await box.json(repo, ["list"])).failures.map(({ headline }) => headline)).not.toContain(
    "Failed without a message",
  );

  await box.json(repo, ["fix", failure.fingerprint, "Our own words", "--revise", failure.fixes[0].id]);
  await importing(file);
  expect((await shown()).fixes).toMatchObject([{ version: 3, text: "Our own words" }]);
});

test("record takes errkb's ErrorEvent v1, and refuses a newer one", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const event = {
    schema_version: 1,
    redacted_sample: missingModule("zod"),
    runtime_versions: { node: "18.2.0" },
  };
  const record = (given, exit = 0) =>
    box.json(repo, ["record", "--event", "-"], { input: JSON.stringify(given), exit });
  expect((await record([event, { ...event, schema_version: 2 }], 2)).error.message).toContain(
    "`schema_version` must be 1",
  );
  expect((await record(event)).fingerprints).toEqual([await box.record(repo, missingModule("zod"))]);
  const { failure } = await box.json(repo, ["show", await box.record(repo, missingModule("zod"))]);
  expect([failure.occurrences, failure.recent.at(-1).versions]).toEqual([3, { node: "18.2.0" }]);
});
