import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGES } from "./packages.mjs";

/** npm writes this last, so an interrupted install has none. */
const RECEIPT = "node_modules/.package-lock.json";

export function installHosts(root) {
  const sets = Object.entries(PACKAGES);
  for (const [index, [name, set]] of sets.entries()) {
    const folder = join(root, name);
    const isThere = isInstalled(folder, set);
    console.error(`[${index + 1}/${sets.length}] ${isThere ? "Reusing" : "Installing"} ${name} in ${folder}`);
    if (!isThere) install(folder, set, join(root, "home"));
  }
}

function isInstalled(folder, { versions }) {
  if (!existsSync(join(folder, RECEIPT))) return false;
  const { packages } = JSON.parse(readFileSync(join(folder, RECEIPT), "utf8"));
  return Object.entries(versions).every(
    ([name, version]) => packages[`node_modules/${name}`]?.version === version,
  );
}

function install(folder, { versions, flags = [] }, home) {
  for (const path of [folder, home]) mkdirSync(path, { recursive: true });
  // Some hosts put their binary in place with an install script.
  const allowScripts = Object.fromEntries(Object.keys(versions).map((name) => [name, true]));
  const manifest = { private: true, dependencies: versions, allowScripts };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  const args = ["install", "--prefix", folder, "--no-audit", "--no-fund", ...flags];
  const { status } = spawnSync("npm", args, {
    cwd: folder,
    env: installerEnv(home),
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) throw new Error(`npm could not install into ${folder}.`);
}

/** An install script may start its host, so it gets a scratch home. npm keeps its way to the registry. */
function installerEnv(home) {
  const kept =
    /^(?:PATH|NODE_EXTRA_CA_CERTS|\w+_proxy|npm_config_(?:registry|cache|userconfig|globalconfig))$/i;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => kept.test(name))),
    HOME: home,
  };
}
