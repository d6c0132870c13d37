// What may stand before a program in a command: variables, the shell's keywords, and programs that start another.

interface Launcher {
  /** Its flags that take the next word as their value, which is then not the program. */
  valued?: string;
  /** It takes operands of its own, and the command follows `--`. */
  endsAtDashes?: true;
  /** It starts a program that the project has installed or defined, and never one of the shell's. */
  runsPackage?: true;
}

const NPX: Launcher = { valued: "-p --package -w --workspace --prefix", runsPackage: true };
const UV: Launcher = {
  valued:
    "--with --with-editable --with-requirements --from -p --python --project --directory --package --extra " +
    "--group --only-group --no-group --env-file --index --index-url",
  runsPackage: true,
};
const PNPM_EXEC: Launcher = { valued: "-F --filter -C --dir", runsPackage: true };
const RUNS_PACKAGE: Launcher = { runsPackage: true };

const LAUNCHERS = new Map<string, Launcher>(
  Object.entries({
    sudo: { valued: "-u --user -g --group -D --chdir -p --prompt" },
    doas: { valued: "-u" },
    env: { valued: "-u --unset -C --chdir" },
    time: { valued: "-f --format -o --output" },
    timeout: { valued: "-s --signal -k --kill-after" },
    gtimeout: { valued: "-s --signal -k --kill-after" },
    nice: { valued: "-n --adjustment" },
    nohup: {},
    exec: { valued: "-a" },
    stdbuf: { valued: "-i -o -e" },
    xargs: { valued: "-I -n -P -L -d -a -E -s" },
    "cross-env": {},
    "waysign run": { valued: "--as" },
    "conda run": { valued: "-n --name -p --prefix --cwd" },
    "mise exec": { endsAtDashes: true },
    "mise x": { endsAtDashes: true },
    dotenv: { endsAtDashes: true },
    dotenvx: { endsAtDashes: true },
    "doppler run": { endsAtDashes: true },
    "op run": { endsAtDashes: true },
    "infisical run": { endsAtDashes: true },
    "aws-vault exec": { endsAtDashes: true },
    npx: NPX,
    pnpx: NPX,
    bunx: NPX,
    "npm exec": NPX,
    "pnpm exec": PNPM_EXEC,
    "pnpm dlx": NPX,
    "yarn exec": RUNS_PACKAGE,
    "yarn dlx": NPX,
    "bundle exec": { valued: "--gemfile", runsPackage: true },
    uvx: UV,
    "uv run": UV,
    "poetry run": { valued: "-C --directory -P --project", runsPackage: true },
    "pipenv run": RUNS_PACKAGE,
    "pdm run": { valued: "-p --project --venv", runsPackage: true },
    "pipx run": { valued: "--spec --python", runsPackage: true },
  }),
);

const ASSIGNMENT = /^\w+=/;
const KEYWORDS = new Set("if then else elif fi do done while until ! { }".split(" "));

const FLAG_OR_DURATION = /^(?:-|[\d.]+[smhd]?$)/;
const PYTHON = /(?:^|\/)python[\d.]*$/;

/** Where the program stands among the words of a command, and whether a package's runner starts it. */
export function findProgram(words: readonly string[]): { index: number; isPackaged: boolean } {
  const lastDashes = words.lastIndexOf("--");
  let index = 0;
  let launcher: Launcher | undefined;
  for (let word = words[0]; word !== undefined; word = words[index]) {
    const nextAt = word === "pnpm" ? afterFlags(words, index + 1, PNPM_EXEC) : index + 1;
    const next = words[nextAt];
    const ofTwoWords = PYTHON.test(word) && next === "-m" ? RUNS_PACKAGE : LAUNCHERS.get(`${word} ${next}`);
    const found = ofTwoWords ?? LAUNCHERS.get(word);
    if (found) {
      const dashes = found.endsAtDashes && index < lastDashes ? words.indexOf("--", index) : -1;
      index = Math.max(dashes, ofTwoWords ? nextAt : index) + 1;
      launcher = found;
    } else if (launcher?.valued?.split(" ").includes(word)) index += 2;
    else if (KEYWORDS.has(word) || ASSIGNMENT.test(word) || (launcher && FLAG_OR_DURATION.test(word)))
      index++;
    else break;
  }
  return { index, isPackaged: launcher?.runsPackage === true };
}

/** As in `pnpm --filter web exec tsc`, where flags part the launcher's two words. */
function afterFlags(words: readonly string[], start: number, { valued = "" }: Launcher): number {
  let index = start;
  while (words[index]?.startsWith("-")) index += valued.split(" ").includes(words[index] ?? "") ? 2 : 1;
  return index;
}
