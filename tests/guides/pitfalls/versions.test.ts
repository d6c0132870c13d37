import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { pitfallMatch } from "../../../src/guides/pitfalls/matching/match.ts";
import { whyObsolete } from "../../../src/guides/pitfalls/rules/status.ts";
import { loadVersionCheck } from "../../../src/guides/pitfalls/versions/check.ts";
import { findVersionsInUse } from "../../../src/guides/pitfalls/versions/in-use.ts";
import { readLockFile } from "../../../src/guides/pitfalls/versions/lock-cache.ts";
import { LOCK_FORMATS } from "../../../src/guides/pitfalls/versions/lock-formats.ts";
import { isWithin, parseNamedRange } from "../../../src/guides/pitfalls/versions/ranges.ts";
import { project } from "./support.ts";

test.each([
  ["semver", "5.1.0", ">=5, <5.2", true],
  ["semver", "5.2.0-beta.1", "^5", true],
  ["semver", "6.0.0", "4.x || 5.x", false],
  ["pep440", "4.2.7", "~=4.2.0", true],
  ["pep440", "5.0rc1", ">=4.2 <5.1", true],
  ["pep440", "4.2.post1", "!=4.2.*", false],
  ["pep440", "3.10.4", "3.1", false],
  ["pep440", "1.0", "^1", true],
  ["pep440", "1.0rc1", "^1", undefined],
])("in %s, %s against %s is %s", (scheme, version, range, expected) => {
  expect(isWithin({ scheme, version }, range)).toBe(expected);
});

test("a partial version gives an answer only if all versions that it could be agree", () => {
  const within = (range) => isWithin({ scheme: "semver", version: "20", isPartial: true }, range);
  expect([">=18", "<20", ">=20.5"].map(within)).toEqual([true, false, undefined]);
});

test("a name and its range may be separated in any usual way", () => {
  expect(
    ["@a/b@^1", "django>=4.2,<5", "pypi:redis 5", "vite: >=5", "vite", "../x 1", "vite latest"].map(
      parseNamedRange,
    ),
  ).toEqual([
    ["@a/b", "^1"],
    ["django", ">=4.2,<5"],
    ["pypi:redis", "5"],
    ["vite", ">=5"],
    undefined,
    undefined,
    undefined,
  ]);
});

test.each([
  ["@a/b", "node_modules/@a/b/package.json", '{"version": "2.5.0"}'],
  [
    "vite",
    "package-lock.json",
    JSON.stringify({ packages: { "node_modules/vite": { version: "2.5.0" } } }, null, 2),
  ],
  [
    "@a/b",
    "pnpm-lock.yaml",
    "importers:\n  .:\n    dependencies:\n      '@a/b':\n        specifier: ^2\n        version: 2.5.0(react@18.0.0)\n",
  ],
  ["vite", "yarn.lock", 'vite-node@^1:\n  version "1.0.0"\n\nvite@^2:\n  version "2.5.0"\n'],
  [
    "vite",
    "package-lock.json",
    '{"packages":{"node_modules/a/node_modules/vite":{"version":"1.0.0"},"node_modules/vite":{"name":"vite","version":"2.5.0"}}}',
  ],
  ["vite", "pnpm-lock.yaml", "devDependencies:\n  vite: {version: 2.5.0, specifier: ^2}\n"],
  [
    "vite",
    "pnpm-lock.yaml",
    "importers:\r\n  .: {}\r\npackages:\r\n  vite@1.0.0: {}\r\n---\r\nimporters:\r\n  web:\r\n    dependencies:\r\n      vite: {version: 2.5.0}\r\n",
  ],
  ["@a/b", "yarn.lock", '"@a/b@^2", "@a/b@^2.1":\n  version "2.5.0"\n'],
  [
    "@a/b",
    "yarn.lock",
    '__metadata:\n  version: 8\n\n"@a/b@npm:^2, @a/b@npm:^2.1":\n  dependencies:\n    version: 1.0.0\n  version: 2.5.0\n',
  ],
  ["pypi:zope.interface", "poetry.lock", "[[package]]\nversion = '2.5.0'\nname = 'zope-interface'\n"],
  ["Typing-Extensions", ".venv/lib/python3.11/site-packages/typing_extensions-2.5.0.dist-info/METADATA", ""],
  ["django", "uv.lock", '[[package]]\r\nname = "django"\r\nversion = "2.5.0"\r\n'],
  ["django", "requirements.txt", "\uFEFFDjango[argon2]==2.5.0 \\\n  --hash=sha256:0\n"],
  ["python", ".venv/pyvenv.cfg", "home = /usr/bin\nversion = 2.5.0\n"],
  ["serde", "Cargo.lock", '[[package]]\nname = "serde"\nversion = "2.5.0"\n'],
  ["git.example/a/b", "go.mod", "require (\n\tgit.example/a/b v2.5.0\n)\n"],
])("the version of %s is read from %s", async (name, file, content) => {
  const { box, repo, write, search } = project({ [file]: content, "packages/web/index.js": "" });
  // The built CLI goes first, while nothing is cached, because the bundle loads parsers in its own way.
  write("old", { head: `fixed_in: { "${name}": 2.4.1 }` });
  expect(await search("P-old")).toMatchObject([
    { confidence: "tentative", warnings: [expect.stringContaining("this project has 2.5.0.")] },
  ]);
  const check = await loadVersionCheck(await box.workspace(join(repo, "packages/web")), [
    { affects: [[name, "*"]], fixedIn: [] },
  ]);
  const affects = (range) => check({ affects: [[name, range]], fixedIn: [] }).isAffected;
  expect([
    affects(">=2.5 <2.6"),
    affects(">=3"),
    check({ affects: [], fixedIn: [[name, "2.4.1"]] }).isAffected,
  ]).toEqual([true, false, false]);
});

test.each([
  ["package-lock.json", '{"packages": {"node_modules/vite": {"version": "2.5.0"'],
  ["package-lock.json", '{"packages": {"node_modules/vite": null, "node_modules/a": {"version": 1}}}'],
  ["pnpm-lock.yaml", "importers:\n<<<<<<< ours\n  .: [\n"],
  ["pnpm-lock.yaml", "importers: *nowhere\n"],
  ["yarn.lock", "__metadata:\n\t: {"],
  ["Cargo.lock", '[[package]\nname = "vite"'],
  ["uv.lock", "package = 3"],
])("a damaged %s leaves the version unknown, and a recall still finds the pitfall", async (file, content) => {
  const { write, search } = project({ [file]: content });
  write("old", { head: "affects_versions: vite <3" });
  expect(await search("P-old")).toMatchObject([
    { id: "P-old", confidence: "likely", warnings: [expect.stringContaining("version here is not known")] },
  ]);
});

test("a lock file is parsed once for all worktrees, and again as soon as it changes", async () => {
  const lock = (version) => `[[package]]\nname = "serde"\nversion = "${version}"\n`;
  const { box, repo } = project({ "Cargo.lock": lock("1.0.0") });
  const other = box.worktree(repo, "other");
  const workspace = await box.workspace(repo);
  const cargo = LOCK_FORMATS.find(({ file }) => file === "Cargo.lock");
  const parse = vi.fn(cargo.parse);
  const versionIn = async (folder) =>
    (await readLockFile(workspace, join(folder, "Cargo.lock"), { ...cargo, parse })).get("serde");
  expect([await versionIn(repo), await versionIn(repo), await versionIn(other)]).toEqual(
    Array(3).fill("1.0.0"),
  );
  expect(parse).toHaveBeenCalledTimes(1);

  rmSync(other, { recursive: true });
  writeFileSync(join(repo, "Cargo.lock"), lock("2.0.0"));
  expect((await findVersionsInUse(workspace, ["serde"], {})).get("serde").version).toBe("2.0.0");
  expect(workspace.board.number("SELECT count(*) FROM facts WHERE name LIKE 'lock_file:%'")).toBe(1);
});

test.each([
  [true, undefined],
  [undefined, undefined],
  [false, "It is upgraded."],
])("a fixed pitfall's rule and its match agree, where being affected is %s", (isAffected, obsolete) => {
  const pitfall = { id: "P-a", status: "fixed", fixedIn: [["vite", "5.2.3"]], sections: { prevention: "" } };
  const versionResult = { isAffected, remarks: ["It is upgraded."] };
  expect(whyObsolete(pitfall, () => versionResult)).toBe(obsolete);
  const { confidence } = pitfallMatch(pitfall, { match: "exact", confidence: "high" }, versionResult);
  expect(confidence === "tentative").toBe(obsolete !== undefined);
});
