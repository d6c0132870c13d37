// V8 rejects bytecode that was made under other flags, Node's own included. So code is loaded under the usual ones.
import { setFlagsFromString } from "node:v8";

/** What sets a flag, and what puts it back. */
export type FlagChange = readonly [set: string, undo: string];

interface State {
  changes: Map<string, string>;
  isTuned: boolean;
}

/** On the global object, since the loader and the chunks each have a copy of this file. */
const STATE = Symbol.for("waysign V8 flags");
const shared = globalThis as { [STATE]?: State };
shared[STATE] ??= { changes: new Map(), isTuned: false };
const state = shared[STATE];

export const turnOn = (name: string): FlagChange => [`--${name}`, `--no-${name}`];
export const turnOff = (name: string): FlagChange => [`--no-${name}`, `--${name}`];

export function changeFlags(...changes: readonly FlagChange[]): void {
  for (const [set, undo] of changes) state.changes.set(set, undo);
  setFlags(state.changes.keys());
}

/** For a process that lives long. The default cannot be read back, so it keeps no bytecode afterwards. */
export function tuneFlag(name: string, value: number): void {
  state.isTuned = true;
  setFlags([`--${name}=${value}`]);
}

export const isTuned = (): boolean => state.isTuned;

/** `extra` holds for the time of the work alone. */
export function underUsualFlags<T>(work: () => T, ...extra: readonly FlagChange[]): T {
  if (state.changes.size + extra.length === 0) return work();
  setFlags([...state.changes.values(), ...extra.map(([set]) => set)]);
  try {
    return work();
  } finally {
    setFlags([...state.changes.keys(), ...extra.map(([, undo]) => undo)]);
  }
}

/** For making and loading our own bytecode. V8 checks its checksum only on request, and crashes on damaged bytes. */
export function withChecksums<T>(work: () => T): T {
  return underUsualFlags(work, turnOn("verify-snapshot-checksum"));
}

function setFlags(flags: Iterable<string>): void {
  setFlagsFromString([...flags].join(" "));
}
