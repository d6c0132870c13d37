// Sample failures for the matcher. Their times and tokens change on each load, to show that the fingerprint
// does not.

export interface Sample {
  output: string;
  command?: string;
}

const madeUpToken = (): string =>
  `ghp_${(crypto.randomUUID() + crypto.randomUUID()).replaceAll("-", "").slice(0, 36)}`;

export const SAMPLES: Record<string, () => Sample> = {
  "A missing module": () => ({
    command: "node app.js",
    output: `node:internal/modules/cjs/loader:1210
  throw err;
  ^

Error: Cannot find module 'dayjs'
Require stack:
- /srv/shop/app.js
    at Module._resolveFilename (node:internal/modules/cjs/loader:1207:15) {
  code: 'MODULE_NOT_FOUND',
  requireStack: [ '/srv/shop/app.js' ]
}`,
  }),
  "A leaked token": () => ({
    command: "node deploy.js",
    output: `${new Date().toISOString()} INFO uploading 14 files as ops@example.com
${new Date().toISOString()} ERROR upload refused for token ${madeUpToken()}: HTTP 401`,
  }),
  "A type error": () => ({
    command: "npx tsc",
    output: "src/cart/total.ts(41,7): error TS2322: Type 'string' is not assignable to type 'number'.",
  }),
  "A port in use": () => ({
    command: "npm run dev",
    output: `Error: listen EADDRINUSE: address already in use :::3000
    at Server.setupListenHandle [as _listen2] (node:net:1908:16)
    at listenInCluster (node:net:1965:12)`,
  }),
};
