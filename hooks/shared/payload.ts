// Readers for the fields of a host's JSON. A payload may hold anything, so none of these throws: a value of
// the wrong type is treated as missing.
import type { EventDetails, EventSession, HostEvent, Payload } from "../event.ts";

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

/** An empty string counts as missing. */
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

/** Undefined unless the payload has given a session, a folder and a known kind of event. */
export function eventOf(
  eventSession: Partial<EventSession>,
  details: EventDetails | undefined,
): HostEvent | undefined {
  const { session, cwd } = eventSession;
  return session && cwd && details ? { ...eventSession, session, cwd, ...details } : undefined;
}
