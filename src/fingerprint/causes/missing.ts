// Recognises errors which say that something does not exist. Each tool words that differently, but the fix
// depends only on what is missing.

import type { MissingThing } from "../types.ts";

/** The regexes see normalised text, whose quotes are ASCII. The first group that matches is the name. */
const WORDINGS: readonly [what: MissingThing["what"], wording: RegExp, language?: string][] = [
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

/** A missing `node_modules/.bin/tsc` or `venv/bin/pytest` is a missing program, and not just a file. */
const INSTALLED_PROGRAM = /(?:node_modules\/\.|venv\/)bin\/([^/]+)$/;
const RELATIVE_PREFIX = /^(?:\.{1,2}\/)+/;

export function missingIn(text: string): MissingThing | undefined {
  for (const [what, wording, language] of WORDINGS) {
    const name = wording.exec(text)?.slice(1).find(Boolean);
    if (!name) continue;
    // A relative import is a missing file. Its `../` are dropped, since they depend on the importer.
    if (what === "module" && RELATIVE_PREFIX.test(name))
      return { what: "file", name: name.replace(RELATIVE_PREFIX, "") };
    const program = what === "file" ? INSTALLED_PROGRAM.exec(name)?.[1] : undefined;
    return program ? { what: "program", name: program } : { what, name, language };
  }
  return undefined;
}
