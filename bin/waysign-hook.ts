#!/usr/bin/env node
import { runHook } from "../src/session/hook.ts";

// A host may take any exit code but 0 as an order to block its agent.
runHook(process.argv.slice(2), process.env).catch(() => {});
