import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRedactor } from "../../src/core/redaction/redact.ts";
import { analyse } from "../../src/fingerprint/analyse.ts";
import type { CommandResult, Failure } from "../../src/fingerprint/types.ts";

export const redact = createRedactor();

/** Options for fast-check, so that a property runs the same cases every time. */
export const SEEDED = { seed: 20_240_611, numRuns: 200 };

export function failureOf(output: string, result: Partial<CommandResult> = {}): Failure {
  const failure = analyse({ output, exitCode: 1, ...result }, redact);
  if (!failure) throw new Error(`Not taken for a failure: ${output}`);
  return failure;
}

export function fingerprintOf(output: string, result: Partial<CommandResult> = {}): string {
  return failureOf(output, result).fingerprint;
}

const BASE62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** A string that looks random, and is the same in every run. */
export function madeUp(length: number, seed = "", alphabet = BASE62): string {
  const bytes = createHash("shake256", { outputLength: length }).update(`${length} ${seed}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

export function privateKey(lines: number): { text: string; body: string[] } {
  const body = Array.from({ length: lines }, (_, line) => madeUp(64, `key ${line}`, `${BASE62}+/`));
  body.push(`${madeUp(10)}==`);
  const armour = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;
  return { text: [armour("BEGIN"), ...body, armour("END")].join("\n"), body };
}

/** Output of a real tool. Samples of one family are one failure, whose headline must contain `key`. */
export interface Sample extends CommandResult {
  family: string;
  key: string;
}

export const SAMPLES: Sample[] = readFileSync(new URL("fixtures/samples.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** The CPU time of `work`. Unlike wall-clock time, it does not grow on a busy machine. */
export function cpuMsOf(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}
