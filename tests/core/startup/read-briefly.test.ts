import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readBriefly } from "../../../src/core/startup/read-briefly.ts";
import { scratchFolder } from "../../support/scratch.ts";

const MIB = 1024 * 1024;

test.each([0, 1, MIB - 1, MIB, MIB + 1, 3 * MIB, 7])("it reads all of a file of %i bytes", (size) => {
  const [file, bytes] = [join(scratchFolder(), "chunk"), randomBytes(size)];
  writeFileSync(file, bytes);
  expect(readBriefly(file).equals(bytes)).toBe(true);
});
