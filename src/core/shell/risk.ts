// Fixes come from logs and from other agents, and an agent tends to run what it is shown.

/** Within one line, and bounded so that matching stays linear. */
const SOON = String.raw`[^\n]{0,300}?`;

const anyOf = (signs: readonly string[]): RegExp => new RegExp(signs.join("|"), "i");

const RISKS: readonly { what: string; isOnlyNamed?: boolean; signs: RegExp }[] = [
  {
    what: "deletes something",
    signs: anyOf([
      String.raw`(?<![\w-])(?<!(npm|yarn|pnpm) )(rm|rmdir|rimraf|shred|Remove-Item)\s+\S`,
      String.raw`\bgit\s${SOON}(clean\s+-|reset\s+--hard|stash\s+(drop|clear)|branch\s+-D|push\s${SOON}(--force|-f\b))`,
      String.raw`\bgit\s+(checkout|restore)\s+(--\s|\.)`,
      String.raw`\bfind\s${SOON}\s-delete\b`,
      String.raw`\b(drop\s+(table|database|schema)|truncate\s+table|delete\s+from\s+\w+\s*(;|where)|dropdb|mkfs)\b`,
      String.raw`\b(docker\s${SOON}(prune|down\s+(-v|--volumes))|kubectl\s+delete|terraform\s+destroy)\b`,
      String.raw`\b(migrate\s+reset|db:(drop|reset)|rmtree)\b`,
      String.raw`\+\+\+ /dev/null`,
    ]),
  },
  {
    what: "runs a download",
    signs: anyOf([
      String.raw`\b(curl|wget|iwr|irm|Invoke-WebRequest)\b${SOON}(\||&&|;)\s*(sudo\s+(-\w+\s+)?)?((ba|z|da)?sh|python\d?|node|perl|ruby|iex|chmod)\b`,
      String.raw`(\$\(|<\()\s*(curl|wget)\b`,
    ]),
  },
  {
    what: "touches hooks, CI or agents' instructions",
    // Its signs are paths, which a command may as well be reading.
    isOnlyNamed: true,
    signs: anyOf([
      String.raw`\.git[\\/]hooks|\.husky|core\.hooksPath|--no-verify|\.pre-commit-config|lefthook\.ya?ml`,
      String.raw`\.github[\\/](workflows|actions)|\.gitlab-ci|\.circleci|Jenkinsfile|azure-pipelines|\.buildkite`,
      String.raw`\b(CLAUDE|AGENTS|GEMINI|SKILL|copilot-instructions)(\.local)?\.md|\.cursorrules|\.mcp\.json`,
      String.raw`\.(claude|codex|gemini|cursor|opencode|agents|dsh)[\\/](?!worktrees)`,
    ]),
  },
];

/** Completes "it …" for a fix that deserves a second look. A guard against accidents, not a proof of safety. */
export function riskOf(text: string): string | undefined {
  return riskIn(text)?.what;
}

export function isDestructive(text: string): boolean {
  const risk = riskIn(text);
  return risk !== undefined && !risk.isOnlyNamed;
}

const riskIn = (text: string) => RISKS.find(({ signs }) => signs.test(text));
