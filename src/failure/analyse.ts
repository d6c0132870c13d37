import { createHash } from "node:crypto";
import { condense } from "./collect.ts";
import { DIGEST_HEX_DIGITS, EXCERPT_CHARS_MAX, HEADLINE_CHARS_MAX, RULES_VERSION } from "./limits.ts";
import { screenText } from "./terminal.ts";
import type { Failure, Observation, Redact } from "./types.ts";

/** Names a failure by its first line that speaks of an error. */
export function analyse(observation: Observation, redact: Redact): Failure | undefined {
  if (observation.exitCode === 0) return undefined;
  const text = redact(screenText(condense(observation.output))).trim();
  const lines = text.split("\n");
  const tool = redact(observation.command ?? "").split(" ")[0] || null;
  const line = lines.find((each) => /error\b.*:|fatal/i.test(each)) ?? lines.at(-1);
  const headline = (line || `${tool} failed`).trim().slice(0, HEADLINE_CHARS_MAX).toWellFormed();
  const signature = headline.replace(/(?:\/[\w.<>-]+)+\//g, "").replace(/:\d+/g, "");
  return {
    fingerprint: createHash("sha256")
      .update(`general\0${signature}`)
      .digest("hex")
      .slice(0, DIGEST_HEX_DIGITS),
    rulesVersion: RULES_VERSION,
    category: "general",
    tool,
    code: null,
    headline,
    signature,
    excerpt: text.slice(-EXCERPT_CHARS_MAX).toWellFormed(),
    transient: false,
  };
}
