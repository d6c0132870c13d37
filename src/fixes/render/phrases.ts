// Sentences about a failure or a fix that notices, packets and `show` share.
import { clip, listed, oneLine, plural } from "../../core/text/text.ts";
import { PREEXISTING } from "../../knowledge/limits.ts";
import type { RetryCounts } from "../../knowledge/model/failures.ts";

const TEST_NAME_CHARS_MAX = 80;

export const APPROXIMATE = "APPROXIMATE: confirm before reuse";

export const fixCommand = (fingerprint: string): string => `waysign fix ${fingerprint} "what fixed it"`;
export const feedbackCommand = (fixId: string, version?: number): string =>
  `waysign feedback ${fixId}${version ? ` --version ${version}` : ""} --outcome success (or failure)`;

/**
 * Pass `tests` if only those are pre-existing and the failure has other errors too, which may be the agent's
 * own.
 */
export function describePreexisting(tests: readonly string[] = []): string {
  if (tests.length === 0) return "Not your change: it already fails without it.";
  const named = tests
    .slice(0, PREEXISTING.named)
    .map((test) => JSON.stringify(clip(oneLine(test), TEST_NAME_CHARS_MAX)));
  const more = tests.length - named.length;
  return `Not your change, but only for ${listed([...named, ...(more > 0 ? [`${more} more`] : [])])}, which already failed without it.`;
}

export function describeRetries({ passed, tried }: RetryCounts): string {
  return `It is flaky: a plain retry was enough ${passed} of ${plural(tried, "time")}.`;
}
