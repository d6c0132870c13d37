// A payload may hold anything, so each field is read as what it should be, or not at all.
import type { Happening, HostEvent, Payload, Speaker } from "../event.ts";

export function objectOf(value: unknown): Payload {
  return typeof value === "object" && value !== null ? (value as Payload) : {};
}

export function parseObject(json: unknown): Payload {
  try {
    return objectOf(typeof json === "string" ? JSON.parse(json) : json);
  } catch {
    return {};
  }
}

/** Empty text counts as none. */
export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function textsOf(values: unknown): string[] {
  return Array.isArray(values) ? values.flatMap((value) => textOf(value) ?? []) : [];
}

export function integerOf(value: unknown): number | undefined {
  return Number.isInteger(value) ? (value as number) : undefined;
}

export function bothStreams(stdout: unknown, stderr: unknown): string {
  return textsOf([stdout, stderr])
    .map((text) => text.replace(/\n$/, ""))
    .join("\n");
}

/** Without a session and a folder there is nobody to whom it happened. */
export function eventOf(speaker: Partial<Speaker>, happening: Happening | undefined): HostEvent | undefined {
  const { session, cwd } = speaker;
  return session && cwd && happening ? { ...speaker, session, cwd, ...happening } : undefined;
}
