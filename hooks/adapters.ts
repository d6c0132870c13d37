import { claude } from "./claude/adapter.ts";
import type { HostAdapter } from "./event.ts";

export const ADAPTERS: readonly HostAdapter[] = [claude];
