import { expect } from "vitest";
import { shippedPack } from "../../../src/core/package.ts";
import { riskOf } from "../../../src/core/shell/risk.ts";
import { compile } from "../../../src/guides/playbooks/format/compile.ts";

export const compiledPacks = (names, redact = String) =>
  compile(
    names.map((name) => ({ path: name, text: shippedPack(name) })),
    redact,
  );

/** A hook hides text that `riskOf` flags. An unquoted comma in a YAML `[…]` list would split a sentence. */
export function expectUsable({ id, checks, fixes, disconfirmations }) {
  for (const texts of [checks, fixes, disconfirmations]) expect(texts, id).not.toEqual([]);
  expect([...checks, ...fixes, ...disconfirmations].filter(riskOf), id).toEqual([]);
  for (const sentence of disconfirmations) expect(sentence, id).toMatch(/\.$/);
  for (const sentence of fixes) expect(sentence, id).toMatch(/^[A-Z].*(\.$|: )/);
}
