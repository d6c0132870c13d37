import fc from "fast-check";
import { expect, test } from "vitest";
import { quotation, table, wrap } from "../../../src/core/terminal/layout.ts";
import { widthOf } from "../../../src/core/terminal/width.ts";

const text = fc.string({
  unit: fc.constantFrom("word ", "a", "支付", "👩‍💻", "e\u0301", "\x1b[2J", "\n", "\t"),
  maxLength: 80,
  size: "max",
});

test.each([
  ["abc", 3],
  ["支付ｱ", 5],
  ["e\u0301", 1],
  ["👩‍💻❤️", 4],
  ["todo → doing – “café”…", 22],
])("%s takes %i columns", (sample, columns) => expect(widthOf(sample)).toBe(columns));

test("a table fits 80 columns and lines up, whatever is in it", () => {
  const columns = [{ title: "A", shrinks: true }, { title: "B", shrinks: true }, { title: "|" }];
  fc.assert(
    fc.property(fc.array(fc.tuple(text, text, fc.constant("|")), { maxLength: 4 }), (rows) => {
      const drawn = table(columns, rows).split("\n");
      expect(drawn).toHaveLength(rows.length + 1);
      expect(new Set(drawn.map(widthOf)).size).toBe(1);
      expect(widthOf(drawn[0])).toBeLessThanOrEqual(80);
      expect(drawn.join("")).not.toContain("\x1b");
    }),
  );
});

test("a quotation fits 80 columns, marks every line and loses nothing", () => {
  const letters = (sample) => sample.normalize().replaceAll("\x1b", "").replace(/[\s>]/g, "");
  fc.assert(
    fc.property(text, (sample) => {
      const drawn = quotation(sample);
      expect(drawn.split("\n").filter((line) => widthOf(line) > 80 || !line.startsWith(">"))).toEqual([]);
      expect(letters(drawn)).toBe(letters(sample));
    }),
  );
});

test("wrapping keeps a command on one line", () => {
  expect(wrap(`${"word ".repeat(14)}\`waysign claim T-001\`.`).split("\n")[1]).toBe("`waysign claim T-001`.");
});

test("wrapping changes no character of a command or a path", () => {
  const path = `/${"folder/".repeat(12)}cafe\u0301.md`;
  expect(wrap(`Run \`x   y\` on ${path} again`, "  ")).toBe(`  Run \`x   y\` on\n  ${path}\n  again`);
  expect([wrap(""), wrap(" \n")]).toEqual(["", ""]);
});
