import type { Env } from "../files/paths.ts";

export const isCi = ({ CI = "" }: Env): boolean => /^(true|1)$/i.test(CI);
