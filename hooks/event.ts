// The types that stand between the hosts and waysign. Each host's adapter turns its payloads into a
// `HostEvent`, and a `HookAnswer` into its own reply.

/** What happened in a host, in waysign's own terms. */
export type HostEvent = EventSession & EventDetails;

/** The session in which an event happened. */
export interface EventSession {
  /** The host's id for the conversation, or for the subagent. */
  session: string;
  /** For a subagent, the session that started it. */
  parent?: string;
  cwd: string;
  /** The file in which the host records the conversation. */
  transcript?: string;
  /** The host's PID, if the payload states it. */
  pid?: number;
  /**
   * `none` if an answer to this event cannot reach the model, and `unsure` if it may not. Unset if it does.
   */
  channel?: "none" | "unsure";
}

export type EventDetails =
  | {
      kind: "session_start";
      /** The person has cleared the conversation. It has a new id, but keeps its agent. */
      cleared?: boolean;
      /** An earlier conversation was opened again. */
      resumed?: boolean;
      /** The session is new, and the hook for its first prompt runs at the same time and greets the agent. */
      isGreetedAtPrompt?: boolean;
    }
  | {
      kind: "prompt";
      /**
       * The prompt may be the extra turn that waysign asked for at a stop, and the host will not say so at
       * the next stop.
       */
      mayBeOurs?: boolean;
      /** What the person typed. */
      text?: string;
      /**
       * Set, even if it is empty, when the host wrote the prompt itself and nobody has typed anything. Such a
       * prompt may come in mid-turn. It lists the background commands whose end the prompt reports.
       */
      ended?: BackgroundEnd[];
    }
  | BeforeToolEvent
  | AfterToolEvent
  | PermissionEvent
  /** The person has answered the prompt for permission. Where a host does not say so, the call's end shows it. */
  | { kind: "permission_answered" }
  /** What the agent has said, from a host whose stop lacks it. It may come before that stop or after it. */
  | { kind: "reply"; text: string }
  | StopEvent
  | HaltEvent
  | {
      kind: "session_end";
      /** The conversation was only cleared, so a new session with the same agent follows. */
      cleared?: boolean;
    };

/** The agent has ended its turn by itself. An answer can make it take another. */
export interface StopEvent {
  kind: "stop";
  /** A hook has already made the agent continue at its previous stop. */
  continued?: boolean;
  /** The agent's last reply of this turn. */
  text?: string;
  /** The agent is a teammate: a subagent that does not end at its stop, but waits for further turns. */
  isTeammate?: boolean;
  /**
   * What still runs in the session, if the host says: commands by their `backgroundId`, and whether any
   * subagent does.
   */
  running?: { commands: string[]; hasSubagents: boolean };
}

/**
 * The person, a usage limit or an error has cut the turn short. Unlike at a stop, waysign must not start
 * another.
 */
export interface HaltEvent extends Pick<StopEvent, "isTeammate"> {
  kind: "halt";
  /** Unset if the person has interrupted the turn. */
  cause?: "limit" | "error";
  /** The host's message about the limit or the error. */
  text?: string;
  /** The host has gone idle without a turn to cut short, as after a compaction or a second report of one halt. */
  isOutsideTurn?: boolean;
}

/** The host holds a tool call back until the person allows it. waysign only observes this, and never answers. */
export interface PermissionEvent {
  kind: "permission";
  /** Unset if the host only says that there is some prompt. */
  tool?: HostTool;
  /** Says what is asked for, unless the tool is a command or an edit. It may be the tool's name and input. */
  text?: string;
  call?: string;
}

export interface BeforeToolEvent {
  kind: "before_tool";
  tool: HostTool;
  /** The host's id for the call, which pairs this event with the one after the tool. */
  call?: string;
}

export interface AfterToolEvent {
  kind: "after_tool";
  tool: HostTool;
  call?: string;
  /** The host reports that the call failed. For an edit, this means that it was not made. */
  failed?: boolean;
  /** The command runs on in the background. */
  isInBackground?: boolean;
  /** The host's id for the background command. */
  backgroundId?: string;
  /** The file to which the host writes the background command's output. */
  outputPath?: string;
  /**
   * The result of a command that ran to its end. It is a function because it may read the host's files, which
   * must not happen for a command that waysign is to ignore.
   */
  result?(): ShellOutput | undefined;
  /** What the call has done to the host's own to-do list. */
  todos?: TodoUpdate | StoredTodos;
}

/** A to-do list that the host keeps in a SQLite file. The query gives all of it, as rows of `TodoChange`. */
export interface StoredTodos {
  database: string;
  query: string;
}

/** Some hosts write their to-do list anew with each call, and others change one item at a time. */
export interface TodoUpdate {
  isWholeList: boolean;
  items: TodoChange[];
}

/** A field that is left out keeps its value. */
export interface TodoChange {
  id: string;
  text?: string;
  status?: "pending" | "doing" | "done" | "dropped";
}

export interface BackgroundEnd {
  /** The id of the tool call that started the command. */
  call: string;
  /** Undefined if the host has killed the command. It reads the file of output only when it is called. */
  result(): ShellOutput | undefined;
}

export type HostTool =
  /** The command's `cwd`, like an edit's paths, may be relative to the event's `cwd`. */
  | { kind: "shell"; command: string; cwd?: string }
  | { kind: "edit"; paths: string[] }
  /** A tool of waysign's own MCP server. */
  | { kind: "waysign"; name: string; input: Payload }
  /** A tool that runs a subagent whose calls look like its parent's, as Gemini CLI's `invoke_agent` does. */
  | { kind: "hidden_subagent"; input: Payload }
  /** The host's own tool for asking the person. Its call lasts until they answer. */
  | { kind: "question"; text: string }
  | { kind: "other" };

export interface ShellOutput {
  output: string;
  /** Undefined if the host does not report it. */
  exitCode: number | undefined;
}

/**
 * Text for the model. `context` is added to what it reads next, `deny` is given in place of running the tool,
 * and `continue` starts another turn in place of stopping.
 */
export interface HookAnswer {
  kind: "context" | "deny" | "continue";
  text: string;
}

/** What the hooks last knew of a session that is in a turn. */
export interface LastKnown {
  transcript: string;
  /** The host's PID. */
  pid: number | undefined;
  seenAtMs: number;
  /** The prompt at which the session waited, if any. `call` is the id of the tool call that it held up. */
  prompt?: { atMs: number; call: string };
}

/** A change for which the host has fired no hook, and that shows only in its own files. */
export type UnreportedEvent = HaltEvent | { kind: "permission_answered" };

export type Payload = Record<string, unknown>;

/** An adapter only translates. What an event does is decided in src/surfaces/hook. */
export interface HostAdapter {
  name: string;
  /** The environment variable in which the host gives a hook the host's PID, if it has one. */
  pidVariable?: string;
  /** The hook's parent process need not be the host, so only a PID in the payload is trusted. */
  hasUnknownParent?: boolean;
  /** One process serves several terminals or windows. */
  sharesProcess?: boolean;
  /** Some halts, such as one at a usage limit, fire no hook. */
  hidesHalts?: boolean;
  /** While one tool call waits for the person, others of the same agent may begin. */
  worksBesidePrompts?: boolean;
  /**
   * Some hosts also run another's hooks, as Copilot CLI runs Claude Code's. Returns the adapter of the host
   * that really sent the payload, if that is not this one.
   */
  actualHost?(payload: Payload): HostAdapter | undefined;
  /**
   * Printed to stderr when a payload gives no event. Only for a host where that must be the sender's mistake.
   */
  badPayloadMessage?: string;
  /** Undefined for a payload that is of no concern, or makes no sense. */
  toEvent(payload: Payload): HostEvent | undefined;
  /** Returns the value that the hook prints as JSON. */
  toReply(answer: HookAnswer, payload: Payload): unknown;
  /**
   * Whether the host treats empty output as a broken reply, so that the hook must print `{}` at the least.
   */
  needsReply?(payload: Payload): boolean;
}

/** How a waiter starts a turn in an idle session of one host. */
export interface HostWaker {
  /** False for a headless run, which nobody keeps open, and which a waiter must not hold up. */
  isInteractive(event: HostEvent, env: Readonly<Record<string, string | undefined>>): boolean;
  /** Asks the host for a turn with this prompt. Returns how the waiter must then end, if that is the request. */
  wake(text: string, event: HostEvent): { stdout?: string; stderr?: string; exitCode?: number };
}
