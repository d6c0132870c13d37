// Runs the docs' own install lines on a fresh clone of the working tree.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

const LINES = ["README.md", "docs/install.md"].flatMap((page) => readFileSync(page, "utf8").split("\n"));
const ADDON = "node_modules/better-sqlite3";

export const needsBuiltAddon = Number(process.versions.napi) < 10;

export function readmeLine(start) {
  const line = LINES.find((candidate) => candidate.startsWith(start));
  expect(line, `a line of the docs starts with ${start}`).toBeDefined();
  return line;
}

/**
 * better-sqlite3's installer takes a build from this folder, which spares minutes of compiling each time. Where no
 * build is needed, none can be made: the compiler is one that only fails.
 */
function prebuiltAddon(root) {
  if (!needsBuiltAddon) return { CC: "false", CXX: "false" };
  const { version } = JSON.parse(readFileSync(join(ADDON, "package.json"), "utf8"));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  execFileSync("tar", [
    "czf",
    join(root, `${name}.tar.gz`),
    "-C",
    ADDON,
    "build/Release/better_sqlite3.node",
  ]);
  return { npm_config_better_sqlite3_local_prebuilds: root };
}

export function setUp() {
  const root = scratchFolder();
  const [clone, project, prefix] = ["waysign", "project", "prefix"].map((name) => join(root, name));
  const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    encoding: "utf8",
  });
  for (const file of files.split("\0").filter((path) => path && existsSync(path))) {
    mkdirSync(dirname(join(clone, file)), { recursive: true });
    copyFileSync(file, join(clone, file));
  }
  writeFiles(root, {
    ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n",
    "project/package.json": "{}",
    "prefix/lib/.keep": "",
  });

  const network = Object.entries(process.env).filter(([name]) =>
    /_proxy$|^NODE_EXTRA_CA_CERTS$|^npm_config_registry$/i.test(name),
  );
  const env = {
    ...Object.fromEntries(network),
    ...prebuiltAddon(root),
    PATH: `${join(prefix, "bin")}:${process.env.PATH.split(":")
      .filter((folder) => !folder.includes("node_modules"))
      .join(":")}`,
    HOME: root,
    WAYSIGN_HOME: join(root, "data"),
    npm_config_prefix: prefix,
    npm_config_globalconfig: process.env.npm_config_globalconfig,
    npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), ".npmrc"),
    npm_config_cache: process.env.npm_config_cache ?? join(homedir(), ".npm"),
  };
  const shell = (cwd, line) =>
    execFileSync("sh", ["-c", line.replace("/path/to/waysign", clone)], {
      cwd,
      env,
      encoding: "utf8",
      stdio: "pipe",
    });
  shell(clone, "git init && git add --all && git commit --message snapshot");
  return { clone, project, shell };
}

export const STORY = /T-001[\s\S]*trust 0\.60[\s\S]*PostgreSQL/;

export function expectWorkingInstall(start, folder, bin = "") {
  const places = setUp();
  const { clone, project, shell } = places;
  shell(places[folder], readmeLine(start));
  shell(project, `rm -rf '${clone}' && git init`);
  expect(shell(project, `${bin}waysign demo`)).toMatch(STORY);
  const payload = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: project });
  expect(shell(project, `echo '${payload}' | SANDBOX_RUNTIME=1 ${bin}waysign-hook claude`)).toContain(
    "claude-project",
  );
  expect(shell(project, `${bin}waysign init --host opencode`)).toMatch(/waysign\.js[\s\S]*SKILL\.md/);
  expect(shell(project, `${bin}waysign doctor`)).toContain("waysign: ready");
  expect(shell(project, `${bin}waysign playbook add starter`)).toContain("starter");
  shell(project, `${bin}waysign uninstall --delete-data --yes`);
  expect(shell(project, "find ~/data ~/.config ~/.agents .git/waysign* -type f 2>/dev/null || true")).toBe(
    "",
  );
}
