import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { WaysignError } from "../../../src/core/errors.ts";
import { publicAddress } from "../../../src/core/settings/database-url.ts";
import { loadConfig } from "../../../src/core/settings/load.ts";
import { parseSettingsFile } from "../../../src/core/settings/parse.ts";
import { filesWith, scratchFolder, writeFiles } from "../../support/scratch.ts";

function load(files, env = {}) {
  const folder = scratchFolder();
  writeFiles(folder, files);
  return Object.assign(loadConfig(env, { config: folder, data: folder }, folder), { folder });
}

function stopClockAt(nowMs) {
  const clock = vi.spyOn(Date, "now").mockReturnValue(nowMs);
  onTestFinished(() => clock.mockRestore());
  return clock;
}

test("variables win over the project's file, that over the user's, and that over the defaults", async () => {
  const user = { "config.yaml": "version: 1\nboard:\n  stale_after: 1m\n" };
  const both = { ...user, ".waysign.yaml": "board: { stale_after: 2m }\n" };
  const loads = [load({}), load(user), load(both), load(both, { WAYSIGN_STALE_AFTER: "3m" })];
  const minutes = (await Promise.all(loads)).map(({ settings }) => settings["board.stale_after"] / 60_000);
  expect(minutes).toEqual([15, 1, 2, 3]);
  expect((await loads[1]).sources.find(({ key }) => key === "board.stale_after").source).toBe(
    `${join(loads[1].folder, "config.yaml")}:3`,
  );
});

test("each file adds to the patterns to redact, and none takes any away", async () => {
  const files = {
    "config.yaml": "redact:\n  patterns: ACME-\\d+\n",
    ".waysign.yaml": "redact:\n  patterns: ['(red|blue)-(\\d)+']\n",
  };
  expect((await load(files)).settings["redact.patterns"]).toEqual(["ACME-\\d+", "(red|blue)-(\\d)+"]);
  expect(
    (await load({ ...files, ".waysign.yaml": "redact:\n  patterns: []\n" })).settings["redact.patterns"],
  ).toEqual(["ACME-\\d+"]);
});

const clean = "# ours\nproject: 007\nboard:\n  stale_after: 2m\n";

test.each([
  ["plain", clean],
  ["CRLF", clean.replaceAll("\n", "\r\n")],
  ["CR alone", clean.replaceAll("\n", "\r")],
  ["a byte order mark", `\ufeff${clean}`],
  ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
  ["document markers and blank sections", `---\n${clean}daemon:\n...\n`],
  ["dotted keys and quotes", `project: "007"\nboard.stale_after: '2m'  `],
])("a file with %s reads the same", async (_, content) => {
  expect((await load({ ".waysign.yaml": content })).settings).toMatchObject({
    project: "007",
    "board.stale_after": 120_000,
  });
});

test.each([
  ["config.yaml", "board:\n\n  stale_afer: 1m\n", 3, /unknown key `board.stale_afer`.*board.stale_after/],
  ["config.yaml", "# mine\ncolour: blue\n", 2, /unknown key `colour`.*database.url/],
  ["config.yaml", "board:\n  stale_after: 15\n", 2, /must be a duration/],
  ["config.yaml", "board: 5\n", 1, /is a section/],
  ["config.yaml", "board:\n\tstale_after: 1m\n", 2, /not valid YAML/],
  ["config.yaml", "board:\n  stale_after: 1m\nboard.stale_after: 2m\n", 3, /already set on line 2/],
  ["config.yaml", "- a list\n", 1, /key: value/],
  ["config.yaml", "novelty: 1\nversion: 2\n", 2, /Upgrade waysign/],
  [".waysign.yaml", "tasks:\n  folder: docs/../../tasks\n", 2, /inside the repository/],
  [".waysign.yaml", "tasks:\n  folder: .git/hooks\n", 2, /inside the repository/],
  [".waysign.yaml", "redact:\n  patterns:\n    - ok\n    - (a+)+b\n", 4, /repeats a group/],
  [".waysign.yaml", "redact:\n  patterns: ['(']\n", 2, /no valid/],
  [".waysign.yaml", "redact:\n  patterns: ['x*']\n", 2, /empty text/],
  [".waysign.yaml", "redact:\n  patterns: ['.+']\n", 2, /ordinary words/],
  [".waysign.yaml", "redact:\n  patterns: ['(?i)acme']\n", 2, /\[Aa\]/],
  [".waysign.yaml", "redact:\n  built_in: false\n", 2, /unknown key/],
  ["config.yaml", "project: everything\n", 1, /\.waysign\.yaml/],
  [".waysign.yaml", "database:\n  url: postgres://db.example/kb\n", 2, /your own config\.yaml/],
])("%s with %j is refused at line %i", async (file, content, line, words) => {
  const loading = load({ [file]: content });
  const error = await loading.catch((thrown) => thrown);
  expect(error.exitCode).toBe(5);
  expect(error.message).toContain(`${join(loading.folder, file)}:${line}:`);
  expect(`${error.message} ${error.next}`).toMatch(words);
});

test("a password is repeated neither in an error nor in an address", async () => {
  const errors = await Promise.all([
    load({ "config.yaml": "database:\n  url: mysql://app:hunter2@db/kb\n" }).catch((error) => error),
    load({ "config.yaml": 'database:\n  url: "postgres://app:hunter2@db/kb\n' }).catch((error) => error),
    load({}, { WAYSIGN_DATABASE_URL: "postgres://app:hunter2/@db/kb" }).catch((error) => error),
  ]);
  expect(errors.map(({ code }) => code)).toEqual(["bad_config", "bad_config", "bad_config"]);
  expect(JSON.stringify(errors)).not.toContain("hunter2");
  for (const password of ["2024/hunter2", "a@/hunter2", "2024#hunter2", "2024?hunter2"]) {
    expect(publicAddress(`postgres://app:${password}@db/kb`)).toBe("an invalid address");
  }
  expect(publicAddress("postgresql://app:hunter2@db:5433/kb?password=hunter2")).toBe(
    "postgres://app@db:5433/kb",
  );
  expect(publicAddress("postgres://app@/kb?host=/run/pg")).toBe("postgres://app@localhost/kb?host=/run/pg");
});

test("any text is either settings or a refusal with a line", () => {
  const pieces = [
    "board",
    "stale_after",
    "version",
    ":",
    ": ",
    "\n",
    "  ",
    "- ",
    "1m",
    "&a ",
    "*a",
    "{",
    "}",
    "? ",
    '"',
    "---",
    "!!x ",
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 }), (source) => {
      try {
        return Array.isArray(parseSettingsFile("config.yaml", "user", source));
      } catch (error) {
        return error instanceof WaysignError && error.details.line >= 1;
      }
    }),
    { numRuns: 2000 },
  );
});

test("a file is parsed once, its values are kept nowhere else, and an edit holds at once", async () => {
  const folder = scratchFolder();
  stopClockAt(Date.now());
  const again = () => loadConfig({}, { config: folder, data: folder }, undefined);
  const note = join(folder, "parsed-settings.json");
  const settings = (name) => `machine: ${name}\ndatabase:\n  url: "postgres://me:hunter2@db/shop"\n`;
  writeFiles(folder, { "config.yaml": settings("desk") });
  const [first, made] = [await again(), statSync(note).ino];
  expect([await again(), statSync(note).ino]).toEqual([first, made]);
  expect(filesWith("hunter2", folder)).toEqual([join(folder, "config.yaml")]);

  for (const [written, meant] of [
    ["dusk", "dusk"],
    ['"d\\x61sh"', "dash"],
    ["desk", "desk"],
  ]) {
    writeFiles(folder, { "config.yaml": settings(written) });
    expect([await again(), await again()].map(({ settings }) => settings.machine)).toEqual([meant, meant]);
  }
  for (const damaged of ["[[", "null", "{}"]) {
    writeFileSync(note, damaged);
    expect(await again()).toEqual(first);
  }
});

test("a file that has settled is known by its stamp, and an edit of the same size still holds at once", async () => {
  const folder = scratchFolder();
  const machine = async () =>
    (await loadConfig({}, { config: folder, data: folder }, undefined)).settings.machine;
  const note = join(folder, "parsed-settings.json");
  writeFiles(folder, { "config.yaml": "machine: desk # ab\n" });
  const later = stopClockAt(Date.now() + 60_000);
  const [first, made] = [await machine(), statSync(note).ino];
  const second = await machine();
  later.mockRestore();
  expect([first, second, statSync(note).ino]).toEqual(["desk", "desk", made]);
  expect(readFileSync(note, "utf8")).toContain(String(statSync(join(folder, "config.yaml")).ctimeMs));

  writeFiles(folder, { "config.yaml": "machine: laptop # \n" });
  expect(await machine()).toBe("laptop");
});
