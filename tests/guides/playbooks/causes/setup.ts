import { createRequire } from "node:module";
import { after, running } from "./failure-sandbox.ts";

const resolve = createRequire(import.meta.url).resolve;
const manifest = (fields) => ({
  "package.json": JSON.stringify({ name: "shop", version: "1.0.0", ...fields }),
});

const SHARED = process.platform === "darwin" ? "-shared -undefined dynamic_lookup" : "-shared -fPIC";
/** C source of a native addon that registers itself as if built for Node 18, whose ABI is 108. */
const OLD_ADDON = `struct Module { int abi; unsigned flags; void* rest[7]; };
extern "C" void node_module_register(void*);
static Module module = { 108 };
__attribute__((constructor)) static void announce() { node_module_register(&module); }
`;
/** The magic bytes of a library for the other system (ELF or Mach-O). The loader stops at them. */
const FOREIGN_MAGIC = process.platform === "darwin" ? "7f454c46020101" : "cffaedfe0c000001";
const FOREIGN_ADDON = Buffer.concat([Buffer.from(FOREIGN_MAGIC, "hex"), Buffer.alloc(4096)]);

/** A cause in which only the main checkout has the file, because git ignores it. */
const ignoring = (path, command) =>
  after(
    {
      files: { ".gitignore": `${path}\n` },
      steps: `mkdir -p "$(dirname "$MAIN/${path}")"; : > "$MAIN/${path}"`,
    },
    command,
  );

export const SETUP_CAUSES = {
  "node-package-missing": [
    ignoring("node_modules/dayjs/index.js", `node -e 'require("dayjs")'`),
    after({ files: { "app.mjs": 'import "dayjs";' } }, "node app.mjs"),
    after({ files: { "app.js": 'import "dayjs";' } }, `"${resolve("esbuild/bin/esbuild")}" --bundle app.js`),
  ],
  // Not vitest or tsc, which are on the tests' own PATH.
  "node-tool-missing": [after({ files: manifest({ scripts: { test: "mocha" } }) }, "npm test")],
  "lock-file-behind": [
    after(
      {
        files: {
          ...manifest({ dependencies: { cart: "file:cart" } }),
          "cart/package.json": '{"name": "cart", "version": "1.0.0"}',
          "package-lock.json": '{"name": "shop", "lockfileVersion": 3, "packages": {"": {"name": "shop"}}}',
        },
      },
      "npm ci",
    ),
  ],
  "node-version-unsupported": [
    after(
      { files: { ...manifest({ engines: { node: "18" } }), ".npmrc": "engine-strict=true" } },
      "npm install",
    ),
  ],
  "native-module-other-node": [
    after(
      { files: { "addon.cc": OLD_ADDON }, steps: `g++ ${SHARED} addon.cc -o addon.node` },
      `node -e 'require("./addon.node")'`,
    ),
  ],
  "native-module-other-platform": [
    after({ files: { "addon.node": FOREIGN_ADDON } }, `node -e 'require("./addon.node")'`),
  ],
  // better-sqlite3, as an installation without its scripts leaves it.
  "native-module-not-built": [
    after(
      {
        steps: `mkdir -p node_modules/better-sqlite3; cd node_modules/better-sqlite3
          from=$(dirname "${resolve("better-sqlite3/package.json")}"); cp -R "$from/lib" "$from/package.json" .
          ln -s "$(dirname "${resolve("bindings")}")" ..`,
      },
      `node -e 'require("better-sqlite3")(":memory:")'`,
    ),
  ],
  "python-package-missing": [ignoring(".venv/lib/cart.py", "python3 -c 'import cart'")],
  "virtualenv-missing": [
    ignoring(".venv/bin/activate", ". .venv/bin/activate"),
    ignoring(".venv/bin/pytest", ".venv/bin/pytest"),
  ],
  "env-file-missing": [
    ". ./.env",
    "node --env-file=.env -e 0",
    `node -e 'require("fs").readFileSync(".env")'`,
    `python3 -c 'open(".env")'`,
  ].map((command) => ignoring(".env", command)),
  "env-variable-unset": [
    running('set -u; echo "$DATABASE_URL"'),
    running(`python3 -c 'import os; os.environ["DATABASE_URL"]'`),
  ],
  "build-output-missing": [
    ignoring("dist/cli.js", "node dist/cli.js"),
    ignoring("dist/cli.js", `node -e 'require("./dist/cli.js")'`),
    after(
      {
        files: { "cart/package.json": '{"main": "dist/index.js"}' },
        steps: "mkdir node_modules; ln -s ../cart node_modules",
      },
      `node -e 'require("cart")'`,
    ),
  ],
  "script-not-executable": [after({ files: { "check.sh": "true" } }, "./check.sh")],
};

/** Failures that read like a card's, and have another cause. */
export const LOOKALIKES = {
  "a wrong relative import": running(`node -e 'require("./cart")'`),
  "a wrong import in a module": after({ files: { "app.mjs": 'import "./cart.js";' } }, "node app.mjs"),
  "a script that is not there": running("node cart.js"),
  "a wrong import in a bundle": after(
    { files: { "app.js": 'import "./cart.js";' } },
    `"${resolve("esbuild/bin/esbuild")}" --bundle app.js`,
  ),
  "a missing file of another name": running(
    `node -e 'require("fs").readFileSync(process.env.HOME + "/.envoy")'`,
  ),
  "a missing key of a dictionary": running(`python3 -c '{}["DATABASE_URL"]'`),
  "a missing script under a virtual environment": after(
    { steps: "python3 -m venv --without-pip .venv" },
    ".venv/bin/python cart.py",
  ),
  "a program of the system that is missing": running("no-such-program"),
  "a folder outside any repository": running("cd .. && GIT_CEILING_DIRECTORIES=$(dirname $PWD) git status"),
  "a branch below another's name": running("git branch main/fix"),
  "a missing target": after({ files: { Makefile: "all: cart.o\n" } }, "make"),
};
