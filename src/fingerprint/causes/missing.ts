// What an error says is not there. Every tool has its own words for that, and the remedy depends only on the name.

export const MISSING_THINGS = ["program", "script", "module", "variable", "file"] as const;

export interface Missing {
  what: (typeof MISSING_THINGS)[number];
  name: string;
  /** Of a module. The same name in another language is another package, with another installer. */
  language?: string;
}

/** They are matched against normalised text, whose quotes are plain. The first group that matches is the name. */
const WORDINGS: readonly [what: Missing["what"], wording: RegExp, language?: string][] = [
  ["program", /(\S+): command not found|command not found: (\S+)|\bspawn(?:Sync)? (\S+) ENOENT/],
  [
    "program",
    /"(\S+)": executable file not found|\benv: '?([^\s']+)'?: No such file|Command "(\S+)" not found/,
  ],
  [
    "program",
    /Could not (?:locate|find) executable ["'`]?([^\s"'`]+)|^(?:\/bin\/)?sh: \S+ (\S+): not found$/,
  ],
  ["script", /(?:Missing script:|Script not found|No rule to make target) ["']?([^\s"']+)/i],
  ["script", /has an? "(\S+)" script|Couldn't find a script named "(\S+)"/],
  ["module", /No module named '?([^\s';]+)/, "python"],
  ["module", /cannot load such file -- (\S+)/, "ruby"],
  ["module", /no required module provides package ([^\s;]+)/, "go"],
  [
    "module",
    /(?:Cannot find (?:module|package)|(?:Can't|Could not|Failed to) resolve(?: import| entry for package)?:?) ["']([^"']+)/,
    "javascript",
  ],
  [
    "variable",
    /\b(\w+): unbound variable|[Ee]nvironment variable(?: not found| is missing)?:? ["']?([A-Z][A-Z\d_]+)\b(?!.*\bor\b)/,
  ],
  ["variable", /\b([A-Z][A-Z\d]*_[A-Z\d_]+)["']? (?:is not set|not set|must be set|is required|is missing)/],
  ["variable", /\bMissing (?:required )?(?:env\w* (?:var\w*:? )?)?["']?([A-Z][A-Z\d]*_[A-Z\d_]+)\b/],
  ["variable", /^KeyError: '([A-Z][A-Z\d]*_[A-Z\d_]+)'$/],
  ["file", /pathspec '(\S+)' did not match any files$/],
  ["file", /(?:no such file or directory|file or directory not found)(?::|, \w+) ["']?([^\s"']+)/i],
  [
    "file",
    /(?:^|: |["']|\b(?:open|stat) )([^\s"']+)["']?: (?:cannot open[a-z ]{0,20}: |\[Errno 2\] )?no such file or directory/i,
  ],
];

const INSTALLED_PROGRAM = /(?:node_modules\/\.|venv\/)bin\/([^/]+)$/;
const TOWARDS_FILE = /^(?:\.{1,2}\/)+/;

export function missingIn(text: string): Missing | undefined {
  for (const [what, wording, language] of WORDINGS) {
    const name = wording.exec(text)?.slice(1).find(Boolean);
    if (!name) continue;
    // An import by path is a file that is missing, from whichever folder it is reached.
    if (what === "module" && TOWARDS_FILE.test(name))
      return { what: "file", name: name.replace(TOWARDS_FILE, "") };
    const program = what === "file" ? INSTALLED_PROGRAM.exec(name)?.[1] : undefined;
    return program ? { what: "program", name: program } : { what, name, language };
  }
  return undefined;
}
