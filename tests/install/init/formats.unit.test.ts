import fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { json } from "../../../src/install/init/formats/json.ts";
import { toml } from "../../../src/install/init/formats/toml.ts";
import { yaml } from "../../../src/install/init/formats/yaml.ts";

const HOOK = {
  kind: "item",
  path: ["hooks", "Stop"],
  value: { hooks: [{ command: "waysign-hook claude" }] },
};
const SERVER = { kind: "key", path: ["servers", "waysign"], value: { command: "waysign", args: ["mcp"] } };
const PLUGIN = { kind: "item", path: [], value: { insert: [{ id: "waysign-hook", name: "/p.mjs" }] } };

function undone(format, text, entry) {
  const kept = format.emptyContainers(text, entry).map(String);
  return format.remove(format.put(text, entry), entry, (path) => kept.includes(String(path)));
}

describe("JSON", () => {
  const gap = fc.constantFrom("", " ", "\n", "\n  ", "\r\n\t", " /* a, ] */ ", " // b, }\n", "\n  // c\n  ");
  const container = (open, close, members) =>
    fc.tuple(members, fc.infiniteStream(gap), fc.boolean()).map(([items, gaps, hasTrailingComma]) => {
      const next = () => gaps.next().value;
      if (items.length === 0) return open + close;
      const inside = items.map((item) => next() + item + next()).join(",");
      return open + inside + (hasTrailingComma ? `,${next()}` : "") + close;
    });
  const object = (fields) =>
    container(
      "{",
      "}",
      fc
        .record(fields, { requiredKeys: [] })
        .map((record) => Object.entries(record).map(([key, value]) => `"${key}": ${value}`)),
    );
  const scalar = fc.constantFrom('"a // b"', "1.50", "null", '{"command": "say done"}');
  const list = container("[", "]", fc.array(scalar, { maxLength: 3 }));
  const settings = object({
    model: scalar,
    hooks: object({ Stop: list, Start: list }),
    servers: object({ mine: scalar }),
  });
  const read = (text) => {
    const errors = [];
    const value = parseJsonc(text, errors, { allowTrailingComma: true });
    expect(errors, text).toEqual([]);
    return value;
  };

  test("an entry goes in once, beside all else, and comes out to the byte", () => {
    fc.assert(
      fc.property(settings, (text) => {
        const before = read(text);
        const after = [HOOK, SERVER].reduce(json.put, text);
        expect(read(after)).toEqual({
          ...before,
          hooks: { ...before.hooks, Stop: [...(before.hooks?.Stop ?? []), HOOK.value] },
          servers: { ...before.servers, waysign: SERVER.value },
        });
        expect([HOOK, SERVER].reduce(json.put, after)).toBe(after);
        for (const entry of [HOOK, SERVER]) expect(undone(json, text, entry)).toBe(text);
      }),
      { numRuns: 1000 },
    );
  });

  test("an outdated entry is replaced where it stands, and what the user added to it stays", () => {
    const old = { matcher: "Bash", hooks: [{ command: "/old/waysign-hook claude" }] };
    const text = JSON.stringify({
      hooks: { Stop: [old, 1] },
      servers: { waysign: { command: "waysign", args: ["mcp", "--tools", "all"] } },
    });
    expect(read(json.put(text, HOOK)).hooks.Stop).toEqual([{ matcher: "Bash", ...HOOK.value }, 1]);
    expect(json.put(text, SERVER)).toBe(text);
  });

  test("the user's later entries and comments outlive ours", () => {
    const ours = JSON.stringify(HOOK.value);
    const remove = (list) => json.remove(`{"hooks": {"Stop": ${list}}}`, HOOK, () => false);
    expect(read(remove(`[${ours}, 1]`))).toEqual({ hooks: { Stop: [1] } });
    expect(read(remove(`[1, // why\n ${ours}]`))).toEqual({ hooks: { Stop: [1] } });
    expect(remove(`[ // why\n ${ours}\n]`)).toContain("// why");
  });

  test("of a group that the user has added to, only our hook is ours", () => {
    const file = (...hooks) => JSON.stringify({ hooks: { Stop: [{ hooks }] } });
    const [mine, longer] = [{ command: "say done" }, { command: "say done; waysign-hook claude" }];
    const text = file(mine, { ...HOOK.value.hooks[0], timeout: 30 }, longer);
    expect([json.put(text, HOOK), json.remove(text, HOOK, () => false)]).toEqual([text, file(mine, longer)]);
  });

  test("a server that moved keeps the user's arguments, and one that the user wrote is left alone", () => {
    const entry = { ...SERVER, value: { command: ["/new/waysign", "mcp", "--if-on"] } };
    const file = (...command) => JSON.stringify({ servers: { waysign: { command } } });
    expect(read(json.put(file("/old/waysign", "mcp", "--tools", "all", "--if-on"), entry))).toEqual(
      read(file("/new/waysign", "mcp", "--if-on", "--tools", "all")),
    );
    const own = file("npx", "waysign", "mcp");
    expect([json.put(own, entry), json.remove(own, entry, () => false)]).toEqual([own, own]);
  });

  test.each([
    ['{\n"a": 1\n"b": 2}', /not valid JSON \(comma expected\)/, 3],
    ['{\n"hooks": []}', /an object at `hooks`/, 2],
    ["[]", /an object at its top/, 1],
  ])("%j is refused with its line", (text, message, line) => {
    expect(() => json.put(text, HOOK)).toThrow(
      expect.objectContaining({ message: expect.stringMatching(message), line }),
    );
  });
});

describe("TOML", () => {
  const parts = [
    "",
    "# a comment",
    "[a]\nb = 1 # why",
    '[servers.mine]\nargs = [\n  ["x"],\n]',
    '[p."/a.b"]',
    "[[c]]",
  ];
  const files = fc
    .tuple(fc.shuffledSubarray(parts), fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\n"))
    .map(([chosen, end, last]) =>
      `${["model = 9007199254740993", ...chosen].join("\n")}${last}`.replaceAll("\n", end),
    );
  const read = (text) => parseToml(text, { integersAsBigInt: "asNeeded" });

  test("a table goes in once, and comes out to the byte", () => {
    fc.assert(
      fc.property(files, (text) => {
        const after = toml.put(text, SERVER);
        expect(read(after).servers.waysign).toEqual(SERVER.value);
        expect([after.startsWith(text), toml.put(after, SERVER), undone(toml, text, SERVER)]).toEqual([
          true,
          after,
          text,
        ]);
      }),
    );
  });

  test("tables that the host or the user put after ours stay, and ours keeps their additions", () => {
    const text =
      '[servers."waysign"]\ncommand = "old"\nargs = ["mcp", "--if-on"]\n[servers.waysign.env]\nA = "1"\n\n# mine\n[b]\nc = 1\n';
    expect(read(toml.put(text, SERVER))).toEqual({
      servers: { waysign: { command: "waysign", args: ["mcp", "--if-on"], env: { A: "1" } } },
      b: { c: 1 },
    });
    expect(toml.remove(text, SERVER, () => false)).toBe("\n# mine\n[b]\nc = 1\n");
  });

  test("mixed line ends stay as they are", () => {
    const text = "a = 1\r\nb = 2\n";
    expect(undone(toml, text, SERVER)).toBe(text);
  });

  test("an inline table is refused, and not broken", () => {
    expect(() => toml.put('servers = { mine = { command = "x" } }\n', SERVER)).toThrow(/a header of its own/);
  });
});

describe("YAML", () => {
  test.each([
    "[]\n",
    "# mine\n[]\n",
    "- id: a # why\n  config: {root: /x}\n\n# the end\n",
    "- id: a\r\n  text: |\r\n    - one\r\n",
    "---\n  - insert:\n      - id: mine\n        config: !!js process.env.X",
  ])("an item goes into %j once, and comes out to the byte", (text) => {
    const read = (source) => parseYaml(source, { logLevel: "silent" });
    const after = yaml.put(text, PLUGIN);
    expect(read(after)).toEqual([...read(text), PLUGIN.value]);
    expect([yaml.put(after, PLUGIN), undone(yaml, text, PLUGIN)]).toEqual([after, text]);
  });

  test.each(["", "# only a comment", "[] # none yet\n", "[{id: a}] # why\n"])(
    "%j is a list with it and without, and keeps its comment",
    (text) => {
      const before = parseYaml(text) ?? [];
      expect(parseYaml(yaml.put(text, PLUGIN))).toEqual([...before, PLUGIN.value]);
      expect(parseYaml(undone(yaml, text, PLUGIN))).toEqual(before);
      expect(undone(yaml, text, PLUGIN)).toContain(/#.*/.exec(text)?.[0] ?? "");
    },
  );
});
