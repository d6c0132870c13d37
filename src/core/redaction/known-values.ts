// Finds values that are known beforehand: the secrets in the caller's environment, and folders such as the
// home folder.

import { SECRET_CHARS_MIN } from "./limits.ts";
import { HOME_MASK, type MaskSpan, SECRET_MASK } from "./masks.ts";
import { secretKindOf } from "./names.ts";
import { isPlaceholder } from "./placeholders.ts";
import { isPath, looksGenerated } from "./value-forms.ts";

const PASSWORD_IN_URL = /:\/\/[^\s:/]*:(\S+)@/;
/**
 * Defaults such as `POSTGRES_PASSWORD=postgres`. Hiding that word everywhere would garble messages, and their
 * context would reveal it anyway.
 */
const DEFAULT_PASSWORD =
  /^(?:postgres(?:ql)?|mariadb|rabbitmq|example|default|testing|development|localhost)$/i;
const NAME_CHARACTER = /[\w.-]/;
const TRAILING_SEPARATOR = /[\\/]$/;

/** The secret values in an environment, each as it is and also URL-, JSON- and base64-encoded. */
export function secretsOf(env: Record<string, string | undefined>): string[] {
  const values = Object.entries(env).flatMap(([name, value]) => secretsOfVariable(name, value ?? ""));
  const spellings = values
    .filter((value) => value.length >= SECRET_CHARS_MIN)
    .filter((value) => !isPlaceholder(value) && !DEFAULT_PASSWORD.test(value))
    .flatMap((value) => [
      value,
      encodeURIComponent(value.toWellFormed()),
      JSON.stringify(value).slice(1, -1),
      Buffer.from(value).toString("base64").replaceAll("=", ""),
    ]);
  return [...new Set(spellings)];
}

function secretsOfVariable(name: string, value: string): string[] {
  if (value.length < SECRET_CHARS_MIN) return [];
  const password = value.includes("@") ? PASSWORD_IN_URL.exec(value)?.[1] : undefined;
  if (password) return [password, value];

  // A host's session id identifies an agent, and is no credential.
  if (name.includes("SESSION_ID") || isPath(value)) return [];
  const nameKind = secretKindOf(name);
  if (!nameKind) return [];
  if ((nameKind === "ambiguous" || nameKind === "likely") && !looksGenerated(value)) return [];
  return [value, ...value.split("\n").map((line) => line.trim())];
}

export function findLiteral(text: string, literal: string, mask = SECRET_MASK): MaskSpan[] {
  const spans: MaskSpan[] = [];
  for (let start = text.indexOf(literal); start >= 0; start = text.indexOf(literal, start + literal.length)) {
    spans.push({ start, end: start + literal.length, mask });
  }
  return spans;
}

/**
 * The spans where `folder` is a whole path or the start of one. It may directly follow a flag such as `-I`.
 */
export function findFolder(text: string, folder: string, mask = HOME_MASK): MaskSpan[] {
  const path = folder.replace(TRAILING_SEPARATOR, "");
  if (path.length < 3) return [];
  return findLiteral(text, path, mask).filter(({ start, end }) => {
    const followsFlag = text.charAt(start - 2) === "-";
    const startsPath = followsFlag || !NAME_CHARACTER.test(text.charAt(start - 1));
    const endsSentence = text.charAt(end) === "." && !NAME_CHARACTER.test(text.charAt(end + 1));
    return startsPath && (endsSentence || !NAME_CHARACTER.test(text.charAt(end)));
  });
}
