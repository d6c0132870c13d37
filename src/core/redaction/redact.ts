// The entry point of redaction, which hides secrets and personal names before any text is stored or sent.
// rules/ says what is hidden, and layouts/ finds values in structures such as JSON, YAML and tables.

import { rewriteUntilStable } from "../text/settle.ts";
import { plainText } from "../text/terminal.ts";
import { isServiceHome } from "./accounts.ts";
import { findFolder, findLiteral, secretsOf } from "./known-values.ts";
import { applyMasks, type MaskSpan, SECRET_MASK } from "./masks.ts";
import { findByRules, RULES } from "./rules/all-rules.ts";

export interface RedactorOptions {
  /** The values of secret-looking variables are hidden wherever they appear. */
  env?: Record<string, string | undefined>;
  /** The caller's home folder, which becomes `~` even if it is not under `/home` or `/Users`. */
  home?: string;
  /** More regular expressions, whose whole matches are hidden. An invalid one throws a SyntaxError. */
  patterns?: readonly string[];
}

/** Every rule reads the same text and only marks what to hide, so adding a rule never weakens another. */
export function createRedactor({ env = {}, home = "", patterns = [] }: RedactorOptions = {}): Redact {
  const userPatterns = patterns.map((source) => new RegExp(source, "gm"));
  const isOwnHome = !isServiceHome(home);
  let knownSecrets: string[] | undefined;

  function builtInSpans(text: string): MaskSpan[] {
    knownSecrets ??= secretsOf(env);
    return [
      ...(isOwnHome ? findFolder(text, home) : []),
      ...knownSecrets.flatMap((secret) => findLiteral(text, secret)),
      ...findByRules(RULES, text),
    ];
  }

  const byBuiltIns = (text: string) => applyMasks(text, builtInSpans(text));

  function byAllRules(text: string): string {
    const matches = userPatterns.flatMap((pattern) => findMatches(text, pattern));
    // A user's pattern may cut a surrogate pair in two.
    return applyMasks(text, [...builtInSpans(text), ...matches]).toWellFormed();
  }

  return (raw) => {
    const text = plainText(raw);
    const once = byBuiltIns(text);
    const settled = once === text ? text : rewriteUntilStable(once, byBuiltIns);
    if (userPatterns.length === 0) return settled;
    // Masking one secret can expose another to the built-in rules. If that happened, the user's patterns run
    // on the fully redacted text, so that they cannot cover what those rules needed to see.
    return rewriteUntilStable(settled === once ? text : settled, byAllRules);
  };
}

function findMatches(text: string, pattern: RegExp): MaskSpan[] {
  return Array.from(text.matchAll(pattern), ({ 0: match, index: start }) => ({
    start,
    end: start + match.length,
    mask: SECRET_MASK,
  }));
}

/** Replaces secrets, e-mail addresses and the names in home paths. Redacting twice changes nothing. */
export type Redact = (text: string) => string;
