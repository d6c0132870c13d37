import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { linesOf } from "../../src/fingerprint/collection/stream-lines.ts";

test.each(["\n", "\r\n", "\r"])(
  "lines that end in %j are the same wherever a chunk ends",
  async (lineEnd) => {
    const bytes = Buffer.from(["\ufeffone", "", "twö", "three"].join(lineEnd));
    for (let cut = 1; cut < bytes.length; cut++) {
      const lines = [];
      for await (const line of linesOf(Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)])))
        lines.push(line);
      expect(lines).toEqual(["one", "", "twö", "three"]);
    }
  },
);
