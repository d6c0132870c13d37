import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRedactor } from "../../../src/core/redaction/redact.ts";
import { redactCommand } from "../../../src/fingerprint/redact-command.ts";
import { cpuMsOf, failureOf, fingerprintOf, madeUp, redact, SEEDED } from "../../fingerprint/support.ts";
import { BARE, DELIMITED } from "./layouts.ts";

const WORDS = ["hunter", "Winter2026x", "8675309", madeUp(32, "", "0123456789abcdef"), "c2hvcA=="];
const PHRASES = ["correct horse battery", "kT[9x!Qm2#vL", "Tr0ub(4,dor&3"];

const filled = (layout: string, secret: string, other: string): string =>
  layout.replaceAll("§", () => secret).replaceAll("¶", () => other);
/** Two secrets with only a comma between them are one value. */
const masked = (layout: string): string => layout.replace(/¶,§|[§¶]/g, "<secret>");

describe("a secret is hidden, and nothing else", () => {
  test.each([
    ...DELIMITED.map((layout) => [layout, [...WORDS, ...PHRASES]] as const),
    ...BARE.map((layout) => [layout, WORDS] as const),
  ])("in %j", (layout, secrets) => {
    const framed = `it failed\n${layout}\nand: stopped`;
    // Where all of an item is hidden, the cookie's name goes too.
    const expected = masked(framed).replace("id=<secret>", "<secret>");
    for (const secret of secrets) expect(redact(filled(framed, secret, "Autumn2025y"))).toBe(expected);
    expect(redact(expected)).toBe(expected);
  });

  test("also where a message stands before it on the line", () => {
    const texts = [...DELIMITED, ...BARE].map((layout) => filled(layout, "Winter2026x", "Winter2025y"));
    expect(texts.filter((text) => redact(`Error: it failed: ${text}`).includes("Winter"))).toEqual([]);
  });

  test("also in a long block of a long log", () => {
    const steps = "step done\n".repeat(1000);
    const secret = (value: string) =>
      `${steps}data:\n${`  part: ${value}\n`.repeat(1000)}kind: Secret\n${steps}`;
    expect(redact(secret("c2hvcA=="))).toBe(secret("<secret>"));
  });

  test("whatever printable characters it has, and whatever stands around its layout", () => {
    const signs = [..."abcXYZ0189!#%&()*+,-./:;=?@[]^_{}~"];
    const secret = fc
      .string({ unit: fc.constantFrom(...signs), maxLength: 12 })
      .map((middle) => `q7${middle}Zq9w`);
    const layout = fc.constantFrom(...DELIMITED);
    const property = fc.property(layout, layout, secret, (above, chosen, value) => {
      const redacted = redact(`${masked(above)}\nit failed\n\n${filled(chosen, value, value)}\n`);
      expect(redacted).not.toMatch(/q7|Zq9w/);
      expect(redact(redacted)).toBe(redacted);
    });
    fc.assert(property, { ...SEEDED, numRuns: 2000 });
  });

  test.each([
    ["password: mysecretpassword", "password: <secret>"],
    ["connect(password=super_secret)", "connect(password=<secret>)"],
    ["host=db password=db_password user=app", "host=db password=<secret> user=app"],
    ["DB_PASSWORD=db_password", "DB_PASSWORD=<secret>"],
    ["  POSTGRES_PASSWORD: postgres_password", "  POSTGRES_PASSWORD: <secret>"],
    ["client_secret=shop_secret", "client_secret=<secret>"],
    ["Error: API_TOKEN=hunter rejected by the server", "Error: API_TOKEN=<secret> rejected by the server"],
    ["DB_PASSWORD=changeme", "DB_PASSWORD=<secret>"],
    ["DB_PASSWORD=Pass(word)", "DB_PASSWORD=<secret>"],
    ["DB_PASSWORD=the quick brown fox", "DB_PASSWORD=<secret>"],
    ["DB_PASSWORD=it's mine", "DB_PASSWORD=<secret>"],
    ["login password=Summer(2024) failed", "login password=<secret>) failed"],
    ["ADMIN_PIN=1234", "ADMIN_PIN=<secret>"],
    ["API_KEY=12345", "API_KEY=<secret>"],
    ["REDIS_AUTH=sesame", "REDIS_AUTH=<secret>"],
    ["DB_PASSWORD=postgres must be set before seeding", "DB_PASSWORD=<secret> must be set before seeding"],
    ["API_KEY=abcd1234 in .env fixes it", "API_KEY=<secret> in .env fixes it"],
    ["DB_PASSWORD=salt and pepper", "DB_PASSWORD=<secret>"],
    ["spawnargs: [ '-u', 'root', '-pWq7zKp2mXv9' ]", "spawnargs: [ '-u', 'root', '-p<secret>' ]"],
    ["Use SMTP_PASS=abcd efgh ijkl mnop there", "Use SMTP_PASS=<secret> there"],
    ["/home/nodeira/app and /home/app.smith/x", "/home/<user>/app and /home/<user>/x"],
  ])("in %j, which only looks like a name", (text, expected) => {
    expect(redact(text)).toBe(expected);
  });
});

// biome-ignore-start lint/suspicious/noTemplateCurlyInString: placeholders of shells and templates
const NO_SECRETS = [
  "Client(api_key=api_key, token=auth_token)",
  "Pass api_key=api_key to the client",
  "connect(user=user, password=db_password)",
  "connect(\n    password=pwd,\n    secret=client_secret,\n)",
  "new Client({ apiKey: apiKey, token: accessToken, password: dbPassword })",
  "OpenAI(api_key=OPENAI_API_KEY)",
  "self.password = hashed",
  "const secret = decoded;",
  "password = user.password",
  "token := cfg.Auth.Token",
  "apiKey: import.meta.env.VITE_KEY,",
  "password = random_password.db.result",
  'SECRET_KEY = os.environ["SECRET_KEY"]',
  'SECRET_KEY=os.getenv("SECRET_KEY")',
  "password: <%= ENV['DB_PASSWORD'] %>",
  "password = read_password(path)",
  "token=tokens[0]",
  "user, password = _split(info)",
  "key_password=certs[0][2],",
  "Session(secret_key=secret_key)",
  "secret = crypto.randomBytes(256)",
  "token = reply.data.value",
  "TOKEN=`cat file`",
  "INSERT INTO users (name, password) VALUES ($1, $2)",
  "def login(password: SecretStr, token: Optional[str] = None, api_key: str | None = None):",
  "fn login(password: &str, secret: Option<String>)",
  "  accessToken: CancellationToken;",
  "mysqld --default-auth=mysql_native_password",
  "initdb --auth=scram-sha-256 --auth-local=trust",
  '"jsonwebtoken": "^9.0.2", "generate-password": "1.7.1"',
  "ansible-playbook --ask-become-pass site.yml",
  "docker build --secret id=npmrc,src=.npmrc .",
  "password: <secret>\nimage: app2x\ntoken: <token>\nbuild: a1b2c3d4",
  "existingSecret: shop-database",
  "GOOGLE_APPLICATION_CREDENTIALS=service-account.json",
  "max_tokens=4096 token_ttl: 3600 input_tokens: 123456",
  "MAX_TOKENS=4096\nMAX_TOKEN=4096\nACCESS_TOKEN_EXPIRE_MINUTES=30\nTOKEN_ALGORITHM=HS256\nUSE_AUTH=1",
  "ROUTING_KEY=orders.created",
  "API_TOKEN=<your-token>\nAPI_KEY=your-api-key-here\nSECRET=YOUR_SECRET\nOPENAI_API_KEY=sk-...",
  "TOKEN=${TOKEN} deploy\nTOKEN=$(cat file)\nPASSWORD=${PASSWORD:-}\n: ${API_TOKEN:?is needed}",
  "token: ${{ secrets.GITHUB_TOKEN }}\npassword: {{ .Values.password }}\npassword: !Ref DBPassword",
  "<Login password={password} token={session.token} />",
  "password = (sensitive value) -> (known after apply)",
  "WORKDIR /home/node/app\nCOPY . /home/app\ncd /home/runner/work /home/ubuntu/.ssh /Users/runner/x",
  "['mysql', '-u', 'root', '-p', 'shop'] ['docker', 'run', '-p', '8080:80']",
  "add_argument('--password', '-p', help='The password')",
  "fields = ['password', 'username', 'token', 'email']",
  "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: shop-db\n      key: password\n- name: HOST\n  value: database",
  "secrets:\n  db_password:\n    file: ./db.txt\n  other:\n    external: true",
  "secrets:\n  - db_password\n  - tls-cert",
  '"secrets": [{"name": "DB_PASSWORD", "valueFrom": "arn:aws:ssm:eu-west-1:1:parameter/db"}]',
  "kind: ConfigMap\ndata:\n  mode: production\n---\nkind: Secret\nmetadata:\n  name: shop",
  "secret:\n  secretName: shop-tls\n  defaultMode: 420",
  "interface Credentials {\n  realm: Realm;\n}",
  '{"password": ["is too short", "needs a digit"]}',
  "tokens: [{ type: 'Punctuator', value: '=>' }, { type: 'Identifier', value: 'total' }]",
  'variable "db_password" {\n  type      = string\n  sensitive = true\n}',
  "NAME      TYPE     DATA\nshop-secret   Opaque   2",
  "| Variable | Meaning |\n| --- | --- |\n| DB_PASSWORD | For the shop |",
];
// biome-ignore-end lint/suspicious/noTemplateCurlyInString: placeholders of shells and templates

describe("what only names a secret", () => {
  test.each(NO_SECRETS)("stays: %j", (text) => {
    expect(redact(text)).toBe(text);
  });

  test("a service account's home stays for the account itself, and splits no failure", () => {
    expect(createRedactor({ home: "/home/node" })("WORKDIR /home/node/app")).toBe("WORKDIR /home/node/app");
    const under = (user: string) => fingerprintOf(`Error: cannot open /home/${user}/src/shop/db/seed.sql`);
    expect(under("ubuntu")).toBe(under("someone"));
  });

  test("a command keeps the program behind its variables, also when it is redacted again", () => {
    const command = "API_TOKEN=hunter shipit now";
    expect(redact(redactCommand(command, redact))).toBe("API_TOKEN=<secret> shipit now");
    expect(failureOf("Error: refused", { command }).tool).toBe("shipit");
  });
});

test.each([
  "token: {",
  "secrets:\n ",
  "name: password value: x ",
  "name=password ",
  "'-p', ",
  "['-p",
  "- --token\n",
  "DB_PASSWORD=a ",
  "DB_PASSWORD=$",
  "password = <<EOT\n",
  "password: |\n ",
  'password: "a" -> ',
  'secrets: {"a":"{\\"',
  "a | password\n",
  "key,",
  "<secrets><a ",
  "secrets: [ ",
])("a flood of %j takes linear time", (part) => {
  const text = part.repeat(400_000 / part.length);
  expect(cpuMsOf(() => redact(text))).toBeLessThan(4000);
});
