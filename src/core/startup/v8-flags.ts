// Changes V8's flags at run time. V8 rejects bytecode that was made under other flags, and that includes the
// bytecode of Node's built-in modules. So the changes are undone while code is being loaded.
import { setFlagsFromString } from "node:v8";

/** The argument that sets a flag, and the one that restores its default. */
export type FlagChange = readonly [set: string, undo: string];

interface State {
  changes: Map<string, string>;
  isTuned: boolean;
}

/**
 * The state is on the global object, since the loader and the chunks are bundled apart, each with a copy of
 * this file.
 */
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

/**
 * Sets a numeric flag in a long-lived process. Its default cannot be read or restored, so this process saves
 * no bytecode.
 */
export function tuneFlag(name: string, value: number): void {
  state.isTuned = true;
  setFlags([`--${name}=${value}`]);
}

export const isTuned = (): boolean => state.isTuned;

/** Runs `work` with all changes undone, and with the flags in `extra` set. */
export function underUsualFlags<T>(work: () => T, ...extra: readonly FlagChange[]): T {
  if (state.changes.size + extra.length === 0) return work();
  setFlags([...state.changes.values(), ...extra.map(([set]) => set)]);
  try {
    return work();
  } finally {
    setFlags([...state.changes.keys(), ...extra.map(([, undo]) => undo)]);
  }
}

/** Saves or loads bytecode with a checksum. V8 verifies none by default, and crashes on damaged bytecode. */
export function withChecksums<T>(work: () => T): T {
  return underUsualFlags(work, turnOn("verify-snapshot-checksum"));
}

function setFlags(flags: Iterable<string>): void {
  setFlagsFromString([...flags].join(" "));
}
