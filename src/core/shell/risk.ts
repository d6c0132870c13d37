// Recognises dangerous commands and paths in a fix, so that it is shown with a warning. Fixes come from logs
// and from other agents, and an agent tends to run what it is shown.

/** Any text later on the same line. It is bounded, so that matching stays linear. */
const LATER = String.raw`[^\n]{0,300}?`;

const anyOf = (signs: readonly string[]): RegExp => new RegExp(signs.join("|"), "i");

const RISKS: readonly { what: string; mayOnlyRead?: boolean; signs: RegExp }[] = [
  {
    what: "deletes something",
    signs: anyOf([
      String.raw`(?<![\w-])(?<!(npm|yarn|pnpm) )(rm|rmdir|rimraf|shred|Remove-Item)\s+\S`,
      String.raw`\bgit\s${LATER}(clean\s+-|reset\s+--hard|stash\s+(drop|clear)|branch\s+-D|push\s${LATER}(--force|-f\b))`,
      String.raw`\bgit\s+(checkout|restore)\s+(--\s|\.)`,
      String.raw`\bfind\s${LATER}\s-delete\b`,
      String.raw`\b(drop\s+(table|database|schema)|truncate\s+table|delete\s+from\s+\w+\s*(;|where)|dropdb|mkfs)\b`,
      String.raw`\b(docker\s${LATER}(prune|down\s+(-v|--volumes))|kubectl\s+delete|terraform\s+destroy)\b`,
      String.raw`\b(migrate\s+reset|db:(drop|reset)|rmtree)\b`,
      String.raw`\+\+\+ /dev/null`,
    ]),
  },
  {
    what: "runs a download",
    signs: anyOf([
      String.raw`\b(curl|wget|iwr|irm|Invoke-WebRequest)\b${LATER}(\||&&|;)\s*(sudo\s+(-\w+\s+)?)?((ba|z|da)?sh|python\d?|node|perl|ruby|iex|chmod)\b`,
      String.raw`(\$\(|<\()\s*(curl|wget)\b`,
    ]),
  },
  {
    what: "touches hooks, CI or agents' instructions",
    // These patterns are paths, which a command may only be reading. So they warn, but do not count as
    // destructive.
    mayOnlyRead: true,
    signs: anyOf([
      String.raw`\.git[\\/]hooks|\.husky|core\.hooksPath|--no-verify|\.pre-commit-config|lefthook\.ya?ml`,
      String.raw`\.github[\\/](workflows|actions|hooks)|\.gitlab-ci|\.circleci|Jenkinsfile|azure-pipelines|\.buildkite`,
      String.raw`\b(CLAUDE|AGENTS|GEMINI|SKILL|copilot-instructions)(\.local)?\.md|\.cursorrules|\.mcp\.json`,
      String.raw`\.(claude|codex|gemini|cursor|opencode|agents|dsh|copilot)[\\/](?!worktrees)`,
    ]),
  },
];

/**
 * What is risky about a fix, worded to follow "it". This guards against accidents, and is no proof of safety.
 */
export function riskOf(text: string): string | undefined {
  return riskIn(text)?.what;
}

export function isDestructive(text: string): boolean {
  const risk = riskIn(text);
  return risk !== undefined && !risk.mayOnlyRead;
}

const riskIn = (text: string) => RISKS.find(({ signs }) => signs.test(text));
