import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newToken, startService } from "../../knowledge/team/support.ts";
import { captured } from "../../support/fixtures.ts";
import { filesWith } from "../../support/scratch.ts";
import { newLibrary, onServer } from "./support.ts";

const ON = { library: { conversations: true } };
const SECRET = `ghp_${"a1B2".repeat(9)}`;
const [QUESTION, ANSWER] = [
  `Why do we store times in UTC? My key is ${SECRET}`,
  "Daylight saving made one hour come twice in the ledger.",
];

const plugin = (fields) => (cwd) => ({ ...fields, header: { id: "one", cwd }, input: { sessionID: "one" } });
const command = (host, name, fields) => (cwd) => ({ ...captured(host, name), cwd, ...fields });
const EXCHANGES = {
  claude: [
    command("claude", "UserPromptSubmit", { prompt: QUESTION }),
    command("claude", "Stop", { last_assistant_message: ANSWER }),
  ],
  codex: [
    command("codex", "UserPromptSubmit", { prompt: QUESTION }),
    command("codex", "Stop", { last_assistant_message: ANSWER }),
  ],
  gemini: [
    command("gemini", "BeforeAgent", { prompt: `<hook_context>You are west.</hook_context>\n\n${QUESTION}` }),
    command("gemini", "AfterAgent", { prompt_response: ANSWER }),
  ],
  opencode: [
    plugin({ hook_event_name: "chat.message", output: { text: QUESTION } }),
    plugin({ hook_event_name: "session.idle", output: { text: ANSWER } }),
  ],
  dsh: [
    plugin({ point: "agent/pre-step", text: QUESTION }),
    plugin({ point: "agent/turn-stopping", text: ANSWER }),
  ],
  generic: [
    () => ({ event: "prompt", session: "one", text: QUESTION }),
    () => ({ event: "stop", session: "one", text: ANSWER }),
  ],
};

async function talk({ box, cwd, env }, host = "claude") {
  for (const payload of EXCHANGES[host])
    await box.hook(cwd, { ...payload(cwd), session_id: "one" }, { host, env });
}

onServer("conversations", () => {
  test("nothing is captured until the user turns it on, which a project cannot", async () => {
    const west = await newLibrary();
    await talk(west);
    await west.json(["library", "capture", "--session", "one", "--user", "hello"], { exit: 5 });
    west.box.commit(west.cwd, { ".waysign.yaml": JSON.stringify(ON) });
    await talk(west);
    expect(existsSync(west.folder)).toBe(false);
  });

  test("every host's exchange becomes a redacted trace that only its user finds", async () => {
    const west = await newLibrary();
    west.configure(ON);
    for (const host of Object.keys(EXCHANGES)) await talk(west, host);
    const { matches } = await west.search("daylight saving", "--limit", "9");
    expect(matches.map(({ title }) => /in (\w+),/.exec(title)[1]).sort()).toEqual(
      Object.keys(EXCHANGES).sort(),
    );
    const text = `User: ${QUESTION.replace(SECRET, "<secret>")}\n\nAgent: ${ANSWER}`;
    for (const match of matches)
      expect(match).toMatchObject({
        kind: "trace",
        text,
        warnings: [expect.stringContaining("nobody has reviewed")],
      });
    expect(filesWith(SECRET, west.env.WAYSIGN_HOME)).toEqual([]);
    expect((await west.teammate("east").search("daylight saving")).matches).toEqual([]);
  });

  test("only a person's review lets an exchange into a topic", async () => {
    const west = await newLibrary();
    const { json, search, folder, documentWith } = west;
    west.configure(ON);
    await talk(west);
    await talk(west, "generic");
    await search("daylight saving");
    expect((await json(["library", "stage", "--about", "penguins"])).staged).toEqual([]);
    const [first, second] = (await json(["library", "stage"])).staged;
    await json(["library", "absorb", "--yes"]);
    await json(["library", "review", first.id, "--topic", "Time"], { exit: 2 });
    expect(["cards", "topics"].filter((kind) => existsSync(join(folder, kind)))).toEqual([]);

    await json(["library", "review", second.id, "--reject", "--yes"]);
    const { reviewed } = await json(["library", "review", first.id, "--topic", "Time", "--yes"]);
    expect(documentWith("topics", "# Time").text).toMatch(
      new RegExp(`- Agent: ${ANSWER} .*"${reviewed.card}"`),
    );
    expect((await west.teammate("east").search("daylight saving")).matches).toMatchObject([
      { id: reviewed.card, text: expect.stringMatching(/^User: .*\n\nAgent: /) },
    ]);
    expect([(await json(["library", "stage"])).staged, (await json(["library", "review"])).pending]).toEqual([
      [],
      [],
    ]);
  });

  test("a service captures for a token that may write to the namespace", async () => {
    const west = await newLibrary();
    west.configure(ON);
    const [writer, onlooker] = [
      await newToken(west, "bot", "--namespace", "default"),
      await newToken(west, "eye", "--read-only"),
    ];
    const { api } = await startService(west);
    const exchange = { session: "../../one", user: QUESTION, agent: ANSWER };
    expect((await api(onlooker, "library/capture", exchange)).status).toBe(403);
    expect((await api(writer, "library/capture", { ...exchange, namespace: "people" })).status).toBe(403);
    const { trace } = (await api(writer, "library/capture", exchange)).body;
    expect((await api(onlooker, "search", { query: "ledger" })).body.matches).toMatchObject([
      { kind: "trace", id: trace.id },
    ]);
    expect(filesWith(SECRET, west.folder)).toEqual([]);
  });
});
