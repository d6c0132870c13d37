// Patterns for commands and edits that get past an error but are bad advice. They are a second guard: what a
// fix contains is first decided by evidence (see commands/setup-evidence.ts).

import { anyOf } from "../../core/text/patterns.ts";

/**
 * Commands that never go into a fix. They contain a PID or a temporary path, or they deploy or reach another
 * machine.
 */
const NEVER_KEPT = anyOf([
  /\bkill (?:-\w+ )*[\d%$]|(?:\b|_)(?:PID|pid)[= ]\d/,
  /(?<![\w.-])(?:\/private)?\/(?:tmp|var\/folders|var\/tmp)\/|\$\{?TMPDIR|\bmktemp\b|\bte?mp\/\S*[-_.](?=[a-z]*[A-Z\d])[A-Za-z\d]{6,10}(?![\w.-])/,
  /(?:^|[ /])(?:terraform|tofu|pulumi|kubectl|helm|aws|gcloud|az|ssh|scp|rsync|flyctl|vercel|heroku) /,
  /[ :=-](?:deploy|publish|release|destroy|prod|production)(?![\w/])/,
]);

const UNSAFE_COMMAND = anyOf([
  // Commands that skip a check or force their way past one.
  /--(?:no-verify|force\S*|skip\S*|no-gpg-sign|legacy-peer-deps|ignore-(?:engines|scripts|platform\S*)|break-system-packages|no-sandbox|admin|passWithNoTests|exit-zero)\b/,
  /\bgit .*\b(?:push|add)\b.* -\w*f\b|\bgit commit\b.* -\w*n\b|\b(?:\w*SKIP\w*=|HUSKY=0|LEFTHOOK=0)|-DskipTests|core\.hooksPath/,
  /--(?:allow|accept|ignore|disable|unsafe|dangerous|bypass|no-check)|\bmake .*(?<= )-i\b|\bpython[\d.]* -OO?\b/,
  /\b(?:NO_(?!COLOR|PROXY)|\w*(?:DISABLE|IGNORE|BYPASS|ALLOW|FORCE(?!_COLOR)))\w*=/,
  // Commands whose name says that they destroy data.
  /(?<![a-z])(?:wipe|drop|purge|nuke|truncate|reset)(?![a-z])/,
  // Commands that raise privileges.
  /(?:^|[ (])(?:sudo|doas|su) |\bchmod (?:-R )?[0-7]?777\b|--privileged/,
  // Commands that end a process, which may be another agent's.
  /\b(?:p?kill(?:all|-port)?|fuser -k|docker (?:kill|stop|rm))\b/,
]);

const TLS_OFF =
  /--insecure|\bcurl\b.* -\w*k\b|--no-check-certificate|--trusted-host|NODE_TLS_REJECT_UNAUTHORIZED|SSL_NO_VERIFY|(?:ssl_?verify|strict-ssl|rejectUnauthorized|\bverify)\W{1,4}false|InsecureSkipVerify: *true/i;

const SILENCES_RULE =
  /nolint|eslint-disable|biome-ignore|@ts-(?:ignore|nocheck|expect-error)|# *(?:noqa|nosec|type: *ignore|pylint: *disable|pyright: *ignore|rubocop:disable|shellcheck disable)|#!?\[allow\(|@SuppressWarnings|^\+\s*["']?[\w@/-]+["']?: *\[?["']off["']/;

export function isNeverKept(command: string): boolean {
  return NEVER_KEPT.test(command);
}

/**
 * Whether a fix has an unsafe command, or adds a line that silences a lint rule or turns off TLS checks. Such
 * a fix is offered only once a person has approved it.
 */
export function isUnsafe(commands: readonly string[], files: readonly { lines: string[] }[]): boolean {
  const count = (sign: string, form: RegExp): number =>
    files.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign) && form.test(line)).length;
  const isAdded = (form: RegExp): boolean => count("+", form) > count("-", form);
  return (
    commands.some((command) => UNSAFE_COMMAND.test(command) || TLS_OFF.test(command)) ||
    [SILENCES_RULE, TLS_OFF].some(isAdded)
  );
}
