import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ownSha256, sha256 } from "../../src/core/sha256.ts";
import { times } from "../support/scratch.ts";

const real = (text) => createHash("sha256").update(text).digest("hex");

test("our own hash is Node's, at every length around the ends of blocks", () => {
  const texts = times(200, (length) => "x".repeat(length));
  expect(texts.map(ownSha256)).toEqual(texts.map(real));
  expect(texts.map(sha256)).toEqual(texts.map(real));
});

test("and for any text, also with half a surrogate pair", () => {
  const unit = fc.nat(0xffff).map((code) => String.fromCharCode(code));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 300, size: "max" }), (text) => ownSha256(text) === real(text)),
  );
});
