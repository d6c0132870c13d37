// When a command fails because a port is in use, this finds the agent whose server has the port. It knows
// only the background commands that a hook saw start.

import { agentById } from "../../../coord/agents/agent.ts";
import { isLiveAgent } from "../../../coord/agents/liveness.ts";
import { readFileEnd } from "../../../hooks/shared/file-end.ts";
import { formatAge, isoTime } from "../../core/time/duration.ts";
import type { FailureFact, NoticeReader } from "../notices/failure-facts.ts";
import { backgroundCommands } from "./background-commands.ts";

/**
 * Matches a port's number as in `port 3000`, `localhost:3000`, `-p 3000`, `PORT=3000` or `runserver 8000`.
 */
const PORT =
  /(?:\bport\b\W{1,3}|(?:localhost|\d\.\d+|\]|::|\s):|\s-p |PORT=|http\.server |runserver )(\d{2,5})\b/gi;
const IS_BUSY = /EADDRINUSE|(?:address|port \d+ is) (?:already )?in use|port is already allocated/i;
const COMMANDS_SEARCHED_MAX = 50;
const OUTPUT_SEARCHED_BYTES = 64 * 1024;
const PORTS_MAX = 10;

export function portsIn(text: string): string[] {
  return [...new Set([...text.matchAll(PORT)].map(([, port = ""]) => port))].slice(0, PORTS_MAX);
}

/** Returns one fact if the output says that a port is in use, and a live agent has started a server on it. */
export function serverOnPort({ board, agent }: NoticeReader, output: string): FailureFact[] {
  const errorLine = output.split("\n").find((line) => IS_BUSY.test(line));
  const [port] = errorLine === undefined ? [] : [...portsIn(errorLine), ...portsIn(output)];
  if (port === undefined) return [];
  const server = backgroundCommands(board, COMMANDS_SEARCHED_MAX).find(({ agentId, ports, outputPath }) => {
    const printed = readFileEnd(outputPath ?? undefined, OUTPUT_SEARCHED_BYTES) ?? "";
    return (
      [...ports, ...portsIn(printed)].includes(port) && !IS_BUSY.test(printed) && isLiveAgent(board, agentId)
    );
  });
  if (!server) return [];
  const since = formatAge(isoTime(server.atMs), board.runtime.clock.now().wallMs);
  const text =
    server.agentId === agent.id
      ? `You started a server on port ${port} yourself, ${since}.`
      : `${agentById(board, server.agentId)?.name} started a server on port ${port}, ${since}. Use another port, or ask that agent.`;
  return [{ subject: `port ${port} is held by ${server.id}`, text }];
}
