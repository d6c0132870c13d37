// Finds the real program of a command behind variables, shell keywords and launchers. A launcher is a program
// that starts another, such as `sudo`, `npx` or `uv run`.

interface Launcher {
  /** Its flags that take the next word as their value, separated by spaces. */
  flagsWithValue?: string;
  /** The launcher takes operands of its own, and the command follows `--`. */
  endsAtDashes?: true;
  /** The launcher starts a program of the project or its packages, and never a standard Unix tool. */
  runsPackage?: true;
}

const NPX: Launcher = { flagsWithValue: "-p --package -w --workspace --prefix", runsPackage: true };
const UV: Launcher = {
  flagsWithValue:
    "--with --with-editable --with-requirements --from -p --python --project --directory --package --extra " +
    "--group --only-group --no-group --env-file --index --index-url",
  runsPackage: true,
};
const PNPM_EXEC: Launcher = { flagsWithValue: "-F --filter -C --dir", runsPackage: true };
const RUNS_PACKAGE: Launcher = { runsPackage: true };

const LAUNCHERS = new Map<string, Launcher>(
  Object.entries({
    sudo: { flagsWithValue: "-u --user -g --group -D --chdir -p --prompt" },
    doas: { flagsWithValue: "-u" },
    env: { flagsWithValue: "-u --unset -C --chdir" },
    time: { flagsWithValue: "-f --format -o --output" },
    timeout: { flagsWithValue: "-s --signal -k --kill-after" },
    gtimeout: { flagsWithValue: "-s --signal -k --kill-after" },
    nice: { flagsWithValue: "-n --adjustment" },
    nohup: {},
    exec: { flagsWithValue: "-a" },
    stdbuf: { flagsWithValue: "-i -o -e" },
    xargs: { flagsWithValue: "-I -n -P -L -d -a -E -s" },
    "cross-env": {},
    "waysign run": { flagsWithValue: "--as" },
    "conda run": { flagsWithValue: "-n --name -p --prefix --cwd" },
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
    "bundle exec": { flagsWithValue: "--gemfile", runsPackage: true },
    uvx: UV,
    "uv run": UV,
    "poetry run": { flagsWithValue: "-C --directory -P --project", runsPackage: true },
    "pipenv run": RUNS_PACKAGE,
    "pdm run": { flagsWithValue: "-p --project --venv", runsPackage: true },
    "pipx run": { flagsWithValue: "--spec --python", runsPackage: true },
  }),
);

const ASSIGNMENT = /^\w+=/;
const KEYWORDS = new Set("if then else elif fi do done while until ! { }".split(" "));

/** A launcher's own argument: a flag, or the `30s` of `timeout 30s make`. */
const FLAG_OR_DURATION = /^(?:-|[\d.]+[smhd]?$)/;
const PYTHON = /(?:^|\/)python[\d.]*$/;

/** Returns the index of the program among `words`, and whether a launcher such as `npx` starts it. */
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
    } else if (launcher?.flagsWithValue?.split(" ").includes(word)) index += 2;
    else if (KEYWORDS.has(word) || ASSIGNMENT.test(word) || (launcher && FLAG_OR_DURATION.test(word)))
      index++;
    else break;
  }
  return { index, isPackaged: launcher?.runsPackage === true };
}

/** Skips the flags between a launcher's two words, as in `pnpm --filter web exec tsc`. */
function afterFlags(words: readonly string[], start: number, { flagsWithValue = "" }: Launcher): number {
  let index = start;
  while (words[index]?.startsWith("-"))
    index += flagsWithValue.split(" ").includes(words[index] ?? "") ? 2 : 1;
  return index;
}
