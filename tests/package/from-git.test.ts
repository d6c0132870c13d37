import { test } from "vitest";
import { expectWorkingInstall } from "./readme.ts";

test.each([
  ["npm install --global --install-links", ""],
  ["npm install --save-dev", "node_modules/.bin/"],
])("`%s …` gives both programs, which run without the clone", (start, bin) => {
  expectWorkingInstall(start, "project", bin);
});
