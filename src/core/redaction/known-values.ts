import { SECRET_CHARS_MIN } from "./limits.ts";
import { HOME_MASK, SECRET_MASK, type Span } from "./masks.ts";
import { secrecyOf } from "./names.ts";
import { isPlaceholder } from "./placeholders.ts";
import { isPath, looksMachineMade } from "./value-forms.ts";

const PASSWORD_IN_ADDRESS = /:\/\/[^\s:/]*:(\S+)@/;
/** As with POSTGRES_PASSWORD=postgres: hiding such a word everywhere would ruin messages and reveal it. */
const STOCK_PASSWORD =
  /^(?:postgres(?:ql)?|mariadb|rabbitmq|example|default|testing|development|localhost)$/i;
const NAME_CHARACTER = /[\w.-]/;
const TRAILING_SEPARATOR = /[\\/]$/;

/** The secrets in an environment, each in the spellings in which a program may print it. */
export function secretsOf(env: Record<string, string | undefined>): string[] {
  const values = Object.entries(env).flatMap(([name, value]) => secretsOfVariable(name, value ?? ""));
  const spellings = values
    .filter((value) => value.length >= SECRET_CHARS_MIN)
    .filter((value) => !isPlaceholder(value) && !STOCK_PASSWORD.test(value))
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
  const password = value.includes("@") ? PASSWORD_IN_ADDRESS.exec(value)?.[1] : undefined;
  if (password) return [password, value];

  // A session's id names an agent, and is no credential on this machine.
  if (name.includes("SESSION_ID") || isPath(value)) return [];
  const secrecy = secrecyOf(name);
  if (!secrecy) return [];
  if ((secrecy === "ambiguous" || secrecy === "likely") && !looksMachineMade(value)) return [];
  return [value, ...value.split("\n").map((line) => line.trim())];
}

export function findLiteral(text: string, literal: string, mask = SECRET_MASK): Span[] {
  const spans: Span[] = [];
  for (let start = text.indexOf(literal); start >= 0; start = text.indexOf(literal, start + literal.length)) {
    spans.push({ start, end: start + literal.length, mask });
  }
  return spans;
}

/** Where `folder` stands as a whole path or as the start of one. */
export function findFolder(text: string, folder: string, mask = HOME_MASK): Span[] {
  const path = folder.replace(TRAILING_SEPARATOR, "");
  if (path.length < 3) return [];
  return findLiteral(text, path, mask).filter(({ start, end }) => {
    const followsFlag = text.charAt(start - 2) === "-";
    const startsPath = followsFlag || !NAME_CHARACTER.test(text.charAt(start - 1));
    const endsSentence = text.charAt(end) === "." && !NAME_CHARACTER.test(text.charAt(end + 1));
    return startsPath && (endsSentence || !NAME_CHARACTER.test(text.charAt(end)));
  });
}
