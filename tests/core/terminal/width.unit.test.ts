import cliTruncate from "cli-truncate";
import fc from "fast-check";
import { expect, test } from "vitest";
import { truncate } from "../../../src/core/terminal/width.ts";
import { SEEDED } from "../../fingerprint/support.ts";

test("narrow text loses its middle as the library would cut it", () => {
  const property = fc.property(
    fc.string({ maxLength: 40 }),
    fc.integer({ min: 1, max: 30 }),
    (text, columns) => {
      expect(truncate(text, columns, "middle")).toBe(cliTruncate(text, columns, { position: "middle" }));
    },
  );
  fc.assert(property, SEEDED);
});
