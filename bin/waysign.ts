#!/usr/bin/env node
import { main } from "../src/cli/main.ts";

void main(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
