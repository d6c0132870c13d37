/** What happened in a host, in waysign's own terms. */
export type HostEvent = Speaker & Happening;

export interface Speaker {
  /** Names one agent in its host. */
  session: string;
  /** For a subagent, the session that started it. */
  parent?: string;
  cwd: string;
  /** The host's process, where the payload states it. */
  pid?: number;
  /** Set where an answer to this event does not reach the model, or may not. */
  channel?: "none" | "unsure";
}

export type Happening =
  | {
      kind: "session_start";
      /** The conversation has a new id, and its agent goes on. */
      cleared?: boolean;
      /** An earlier conversation was opened again. */
      resumed?: boolean;
    }
  | {
      kind: "prompt";
      /** It may be the turn that waysign asked for at a stop, and nothing at the next stop will say so. */
      mayBeOurs?: boolean;
      /** What the user said. */
      text?: string;
      /** Commands in the background, whose end the host reports in place of a prompt. */
      ended?: BackgroundEnd[];
    }
  | BeforeTool
  | AfterTool
  | Stop
  | Halt
  | {
      kind: "session_end";
      /** Its agent starts again at once. */
      cleared?: boolean;
    };

export interface Stop {
  kind: "stop";
  /** A hook has kept it going once already. */
  continued?: boolean;
  /** The agent's last words. */
  text?: string;
  /** A subagent that stays for further turns. */
  isTeammate?: boolean;
  /** What still runs in its session, where the host tells: commands by their `backgroundId`, and whether any subagent does. */
  running?: { commands: string[]; hasSubagents: boolean };
}

/** Its person, a usage limit or an error has ended the turn. Nothing may start another. */
export interface Halt extends Pick<Stop, "isTeammate"> {
  kind: "halt";
}

export interface BeforeTool {
  kind: "before_tool";
  tool: Tool;
  call?: string;
}

export interface AfterTool {
  kind: "after_tool";
  tool: Tool;
  call?: string;
  /** An edit was not made. */
  failed?: boolean;
  /** The command runs on in the background. */
  goesOn?: boolean;
  /** The host's name for it there. */
  backgroundId?: string;
  /** Where the host then writes its output. */
  outputPath?: string;
  /** Of a command that ran to its end. A function, since it may read files that are not ours to read unasked. */
  result?(): ShellOutput | undefined;
}

export interface BackgroundEnd {
  /** The tool call that started it. */
  call: string;
  /** Undefined where the host has ended it. Like that of a tool, it reads a file only when it is called. */
  result(): ShellOutput | undefined;
}

export type Tool =
  /** Its `cwd`, like an edit's paths, may be relative to the event's. */
  | { kind: "shell"; command: string; cwd?: string }
  | { kind: "edit"; paths: string[] }
  /** A tool of waysign's own MCP server. */
  | { kind: "waysign"; name: string; input: Payload }
  /** Runs a subagent whose calls cannot be told from its parent's. */
  | { kind: "hidden_subagent"; input: Payload }
  | { kind: "other" };

export interface ShellOutput {
  output: string;
  /** Undefined where the host does not tell. */
  exitCode: number | undefined;
}

/** Text for the model: beside the event, in place of the tool's call, or in place of stopping. */
export interface Answer {
  kind: "context" | "deny" | "continue";
  text: string;
}

export type Payload = Record<string, unknown>;

/** An adapter only translates. What an event does is decided in src/session. */
export interface HostAdapter {
  name: string;
  /** The variable in which the host tells a hook its own pid, if it does. */
  pidVariable?: string;
  /** The hook's parent says nothing of the host's life, so only a stated pid counts. */
  hasUnknownParent?: boolean;
  /** One process serves several terminals or windows. */
  sharesProcess?: boolean;
  /** Some halts, such as one at a usage limit, fire no hook. */
  hidesHalts?: boolean;
  /** Another host that also runs this one's hooks, if the payload is that one's. */
  borrower?(payload: Payload): HostAdapter | undefined;
  /** For standard error, where a payload without an event can only be its sender's mistake. */
  complaint?: string;
  /** Undefined for a payload that is of no concern, or makes no sense. */
  toEvent(payload: Payload): HostEvent | undefined;
  /** What to print, as JSON. */
  toReply(answer: Answer, payload: Payload): unknown;
  /** The host takes an empty reply for a broken one. */
  needsReply?(payload: Payload): boolean;
}
