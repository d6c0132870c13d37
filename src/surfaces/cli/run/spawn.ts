import { once } from "node:events";
import { execa, type Options } from "execa";
import { errorCode } from "../../../core/files/files.ts";
import { oneLine } from "../../../core/text/text.ts";
import { OutputCollector } from "../../../fingerprint/collection/collect.ts";
import { closeWriters, openPipes, outputsAreMerged } from "./pipes.ts";
import { relay } from "./relay.ts";
import { exitCodeFor, forwardSignals } from "./signals.ts";

export interface RunResult {
  exitCode: number;
  signal: NodeJS.Signals | null;
  wasInterrupted: boolean;
  /** The output's head, its tail and the regions around errors. */
  output(): string;
  /** The output's last line has no end, so a notice must begin a new one. */
  endsMidLine: boolean;
}

export interface Passthrough {
  /** Send the command's standard output to standard error, and keep ours for a JSON document. */
  keepStdout: boolean;
  /** Whether to read the output. If not, the command writes straight to our streams. */
  collect: boolean;
}

/**
 * Merges the two outputs where there are no real pipes. The shell replaces itself with the command, and
 * interprets none of its words.
 */
const MERGE_OUTPUTS = 'exec "$@" 2>&1';
const NEWLINE = 0x0a;

/** Starts the command before it returns. Streams, signals and the exit code pass through. */
export async function runCommand(
  words: readonly [string, ...string[]],
  how: Passthrough,
): Promise<RunResult> {
  const [program, ...args] = words;
  const stdoutTarget = how.keepStdout ? process.stderr : process.stdout;
  const isMerged = how.keepStdout || outputsAreMerged();
  const pipes = how.collect ? openPipes(isMerged ? 1 : 2) : undefined;
  const piped = pipes?.map(({ writeDescriptor }) => writeDescriptor) ?? ["pipe"];
  const outputs = how.collect ? [piped[0], piped.at(-1)] : [stdoutTarget.fd, 2];

  const signals = forwardSignals((signal) => subprocess.kill(signal));
  const needsMerging = how.collect && isMerged && !pipes && process.platform !== "win32";
  const [file, fileArgs] = needsMerging
    ? ["/bin/sh", ["-c", MERGE_OUTPUTS, "sh", ...words]]
    : [program, args];
  const subprocess = execa(file, fileArgs, {
    // execa's types know only the descriptors up to 9, though it takes any.
    stdio: ["inherit", ...outputs] as unknown as Options["stdio"],
    buffer: false,
    reject: false,
    cleanup: false,
    forceKillAfterDelay: false,
  });
  closeWriters(pipes ?? []);

  const collector = new OutputCollector();
  let endsMidLine = false;
  const readers = pipes?.map(({ reader }) => reader) ?? [subprocess.stdout, subprocess.stderr];
  const relays = readers.flatMap((reader, index) => {
    const collect = collector.stream();
    const observe = (chunk: Buffer): void => {
      collect(chunk);
      if (isMerged || index === 1) endsMidLine = chunk.at(-1) !== NEWLINE;
    };
    return reader ? relay(reader, index === 0 ? stdoutTarget : process.stderr, observe) : [];
  });

  if (subprocess.pid === undefined) {
    signals.stop();
    for (const reader of readers) reader?.destroy();
    return notStarted(program, await subprocess);
  }
  // Not execa's own promise, which also waits for every process that has inherited the pipes.
  const [code, signal] = (await once(subprocess, "exit")) as [number | null, NodeJS.Signals | null];
  signals.stop();
  const writeError = (await Promise.all(relays.map(({ finish }) => finish()))).find(Boolean);
  if (writeError) return outputLost(writeError, code);
  return {
    exitCode: signal ? exitCodeFor(signal) : (code ?? 1),
    signal,
    wasInterrupted: signals.wasInterrupted(),
    output: () => collector.text(),
    endsMidLine,
  };
}

/**
 * We could not write the command's output. The command could not notice that, so `run` fails in its place.
 */
function outputLost(error: Error, code: number | null): RunResult {
  process.stderr.write(`waysign: the command's output could not be written: ${error.message}\n`);
  return { exitCode: code || 1, signal: null, wasInterrupted: true, output: () => "", endsMidLine: false };
}

/**
 * Reports a program that could not be started in a shell's words and with its exit codes, so that the failure
 * gets the same fingerprint as under a host.
 */
function notStarted(program: string, error: unknown): RunResult {
  const code = errorCode(error);
  const cause =
    { ENOENT: "command not found", EACCES: "Permission denied" }[code] ?? `cannot be run (${code})`;
  const output = `${oneLine(program)}: ${cause}\n`;
  process.stderr.write(output);
  const exitCode = code === "ENOENT" ? 127 : 126;
  return { exitCode, signal: null, wasInterrupted: false, output: () => output, endsMidLine: false };
}
