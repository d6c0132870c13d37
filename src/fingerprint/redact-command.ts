import type { Redact } from "../core/redaction/redact.ts";

const LAUNCHER = "env ";

/**
 * `TOKEN=abc deploy now` could be a line of a .env file, whose value runs to its end. Behind `env` it can only
 * be a command, and keeps its program.
 */
export function redactCommand(command: string, redact: Redact): string {
  if (!/^\w+=/.test(command)) return redact(command);
  const redacted = redact(LAUNCHER + command);
  return redacted.startsWith(LAUNCHER) ? redacted.slice(LAUNCHER.length) : redact(command);
}
