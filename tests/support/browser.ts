import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { optionalProgram, programOnPath } from "./programs.ts";

const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const executablePath =
  programOnPath("google-chrome") ?? (existsSync(MAC_CHROME) ? MAC_CHROME : optionalProgram("chromium"));

export const hasBrowser = executablePath !== undefined;

export const launchBrowser = (home) =>
  chromium.launch({ executablePath, handleSIGTERM: false, env: { PATH: process.env.PATH, HOME: home } });
