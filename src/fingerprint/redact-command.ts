import type { Redact } from "../core/redaction/redact.ts";

const LAUNCHER = "env ";

/**
 * Redacts a command line. On its own, `TOKEN=abc deploy now` reads as a line of a .env file, and all of
 * `abc deploy now` would be hidden. With `env ` before it for the redactor, it reads as a command, and only
 * `abc` is hidden.
 */
export function redactCommand(command: string, redact: Redact): string {
  if (!/^\w+=/.test(command)) return redact(command);
  const redacted = redact(LAUNCHER + command);
  return redacted.startsWith(LAUNCHER) ? redacted.slice(LAUNCHER.length) : redact(command);
}
