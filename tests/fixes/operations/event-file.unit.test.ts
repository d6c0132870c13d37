import fc from "fast-check";
import { expect, test } from "vitest";
import { WaysignError } from "../../../src/core/errors.ts";
import { parseEventFile } from "../../../src/fixes/operations/event-file.ts";

const output = fc.string({ unit: fc.constantFrom("{", "}", '"', "\\", "\n", "[", "]", ",", "a", "语") });
const events = fc.array(fc.record({ output, exit_code: fc.nat(255) }), { minLength: 1, maxLength: 5 });

const layouts = {
  "JSON Lines": (all) => all.map((event) => JSON.stringify(event)).join("\n"),
  "CRLF and blank lines": (all) => all.map((event) => `\r\n${JSON.stringify(event)}\r\n`).join(""),
  "files joined with their byte order marks": (all) =>
    all.map((event) => `\ufeff${JSON.stringify(event)}\n`).join(""),
  "an array": (all) => JSON.stringify(all),
  "an indented array": (all) => JSON.stringify(all, null, 2),
  "indented objects in a row": (all) => all.map((event) => JSON.stringify(event, null, 2)).join("\n"),
};

test.each(Object.entries(layouts))("%s gives the events back", (_, write) => {
  fc.assert(fc.property(events, (all) => void expect(parseEventFile(write(all))).toEqual(all)));
});

test("unknown fields are ignored, and null is the same as absent", () => {
  expect(parseEventFile('{"output": "x", "colour": {"a": [1]}, "command": null}')).toEqual([
    { output: "x", command: null },
  ]);
});

test.each([
  "2026-01-02T03:00:00+01:00",
  "2026-01-02 03:00:00+0100",
  "2026/01/02 03:00:00 +01",
  "2026-01-02T02:00:00.000Z",
])("the time %s is understood", (time) => {
  const [{ observed_at }] = parseEventFile(JSON.stringify({ output: "x", observed_at: time }));
  expect(new Date(observed_at).toISOString()).toBe("2026-01-02T02:00:00.000Z");
});

const good = '{"output": "x"}';

test.each([
  [`${good}\n\n{"output": "hunter2\n${good}`, 3, /not valid JSON/],
  [`${good}\nhunter2\n`, 2, /not a JSON object/],
  [`${good}\r\n{"exit_code": 1}`, 2, /event 2, `output` must be/],
  [`[\n${good},\n{"output": "x", "exit_code": "1"}\n]`, 3, /`exit_code` must be a whole number/],
  [`{"output": "x", "observed_at": "01/02/2026"}`, 1, /`observed_at` must be a time/],
  [`{"output": "x", "versions": {"node": 20}}`, 1, /`versions` must map/],
  [`\n[${good},\n`, 2, /never closed/],
  [`{"output": "x", "event_id": 9007199254740993}`, 1, /`event_id` must be/],
  [" \n", 1, /empty/],
])("%j is refused at line %i", (source, line, cause) => {
  const refusal = { code: "bad_input", details: { line }, message: expect.stringMatching(cause) };
  expect(() => parseEventFile(source)).toThrow(expect.objectContaining(refusal));
  expect(() => parseEventFile(source)).not.toThrow(/hunter2/);
});

test("any text is either events or a refusal", () => {
  fc.assert(
    fc.property(output, (source) => {
      try {
        return Array.isArray(parseEventFile(source));
      } catch (error) {
        return error instanceof WaysignError;
      }
    }),
    { numRuns: 1000 },
  );
});
