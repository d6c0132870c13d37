// V8 rejects bytecode that was made under other flags, Node's own included. So code is loaded under the usual ones.
import { legacyBinding } from "../system/legacy-binding.ts";

/** What sets a flag, and what puts it back. */
export type FlagChange = readonly [set: string, undo: string];

interface FlagSetter {
  setFlagsFromString(flag: string): void;
}

interface State {
  changes: Map<string, string>;
  isTuned: boolean;
  setter?: FlagSetter;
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

export function setFlags(flags: Iterable<string>): void {
  state.setter ??= bareSetter() ?? process.getBuiltinModule("node:v8");
  state.setter.setFlagsFromString([...flags].join(" "));
}

/** The binding behind node:v8, without the streams that take that module 2 ms to load. Not every Node offers it. */
function bareSetter(): FlagSetter | undefined {
  try {
    const binding = legacyBinding<Partial<FlagSetter>>("v8");
    return binding.setFlagsFromString && (binding as FlagSetter);
  } catch {
    return undefined;
  }
}
