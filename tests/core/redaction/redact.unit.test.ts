import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRedactor } from "../../../src/core/redaction/redact.ts";
import { madeUp, privateKey, redact, SEEDED } from "../../fingerprint/support.ts";

const hex = (length: number) => madeUp(length, "", "0123456789abcdef");

/** A secret, and a line that holds it at the §. */
const SECRETS: [secret: string, line: string][] = [
  [madeUp(36), "remote rejected gh" + "p_§"],
  [madeUp(36), "token gh" + "p_\x1b[31m§\x1b[0m is not valid"],
  [madeUp(16, "", "ABCDEFGH234567"), "key AK" + "IA§ is disabled"],
  [madeUp(24), "charge with sk" + "_live_§ declined"],
  [madeUp(40), "bad sk" + "-ant-api03-§"],
  [madeUp(20), "clone with gl" + "pat-§"],
  [hex(32), "shop said no to shp" + "at_§"],
  [hex(64), "do" + "p_v1_§"],
  [madeUp(35), "maps AI" + "za§"],
  [madeUp(24), "post to https://hooks.slack" + ".com/services/T0000/B0000/§"],
  [madeUp(43), "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxIn0.§ expired"],
  [madeUp(43, "", "abcdefXYZ019-_"), "the service refused ws" + "k_§"],
  ["plain-words_that-no-statistics-would-hide--", "(ws" + "k_§)"],
  [madeUp(44), "an issuer that nobody knows: §"],
  [hex(32), "Invalid API key: §"],
  [hex(32), "the token § has expired"],
  [hex(32), "X-Api-Key: §"],
  [hex(20), "PRIVATE-TOKEN: §"],
  [hex(40), "Authorization: token §"],
  ["dXNlcjpwYXNz", "Proxy-Authorization: Basic §"],
  [madeUp(20), "headers: { authorization: 'Bearer §' }"],
  [hex(26), "Set-Cookie: id=§; Path=/"],
  ["p@ss/w0rd#1", "postgres://app:§@db.example:5432/shop"],
  ["hunter", "redis://:§@cache:6379"],
  [hex(40), "https://§@git.example/shop.git"],
  [hex(32), "https://§@o1.ingest.example/42"],
  ["hunter2", "app:§@tcp(db:3306)/shop"],
  [hex(40), "GET /a.zip?X-Amz-Signature=§&x=1"],
  [`${madeUp(20)}%3D`, "GET /a.zip?sv=2022&sig=§"],
  ["hunter", "DB_PASSWORD=§ npm start"],
  ["hunter", "PGPASSWORD=§ psql"],
  ["two words", "export SMTP_PASS='§'"],
  ["two words here", "password: §"],
  ["hunter2", "Server=db;User Id=sa;Pwd=§;Encrypt=true"],
  [`${madeUp(20)}==`, "AccountName=a;AccountKey=§;Suffix=x"],
  ["hunter", "  password: §"],
  ["s3cr3t!", "spring.datasource.password = §"],
  ["hunter", '{\\"password\\":\\"§\\"}'],
  ["hunter", "{'client_secret': '§'}"],
  ["hunter", ':password => "§"'],
  ["hunter", "<password>§</password>"],
  ["hunter2", '<add key="ApiSecret" value="§" />'],
  ["hunter", "- name: DB_PASSWORD\n  value: §"],
  ["hunter", "password: |\n  §\nuser: app"],
  ["hunter2", "password:\n  §"],
  ["hunter2", "user=app&password=§&next=1"],
  [hex(24), "SECRET_KEY_BASE=§"],
  ["hunter2", "SECRET_FOR_BILLING=§"],
  ["hunter2", "ENV API_TOKEN §"],
  ["hunter2", 'os.environ.setdefault("API_TOKEN", "§")'],
  ["hunter2", 'const password: string = "§";'],
  [madeUp(16), '{"auths":{"r":{"auth":"§"}}}'],
  ["correct-horse", "deploy --password § --user app"],
  ["hunter2", "deploy --token § --user app"],
  ["hunter2", "['deploy', '--password', '§']"],
  ["hunter", "java -Ddb.password=§ -jar a.jar"],
  ["hunter", "mysql -u root -p§ shop"],
  ["hunter", "sshpass -p § ssh -p 22 host"],
  ["hunter", "docker login -u app -p § registry.example"],
  ["hunter", "redis-cli -h cache -a § ping"],
  ["hunter", "curl -u app:§ https://api.example"],
  ["hunter", "curl -u app@corp.example:§ https://api.example"],
  ["hunter", "openssl pkcs12 -passin pass:§"],
  ["hunter", "keytool -list -storepass §"],
  ["hunter", "CREATE ROLE app PASSWORD '§'"],
  ["hunter", "machine api.example login app password §"],
  ["hunter2", "the password is §."],
  [madeUp(8), "GET /a?token=§&b=1"],
  ["hunter2", "user=app pass=§"],
  ["a(b)c9", "password=§"],
  ["my.own.words", "password=§"],
  [madeUp(20), "Authorization: SSWS §"],
  ["hunter", "jdbc:oracle:thin:app/§@db:1521"],
  ["hunter", "db:5432:shop:app:§"],
  ["hunter", "get(url, auth=('app', '§'))"],
  ["hunter", "echo § | docker login --password-stdin"],
  ["hunter", "ldapsearch -D cn=app -w §"],
  ["hunter", "htpasswd -b users app §"],
  ["hunter", "smbclient -U app%§"],
  ["hunter", "gh secret set DEPLOY --body §"],
  ["hunter2", "Secret(value='§')"],
  ["hunter2", 'user.setPassword("§")'],
  ["hunter", 'new NetworkCredential("app", "§")'],
  ["hunter2", '"password": { "value": "§" }'],
  ["hunter2", "&quot;password&quot;:&quot;§&quot;"],
  ["hunter2", "%22password%22%3A%22§%22"],
  ["hunter2", "| password | § |"],
  ["hunter2", "<Password><![CDATA[§]]></Password>"],
  ["hunter", "postgres%3A%2F%2Fapp%3A§%40db"],
  ["hunter", "postgres:\\/\\/app:§@db"],
  [madeUp(14), 'token: Some("§")'],
  [madeUp(14), "[b'x-api-key', b'§']"],
  [madeUp(14), "rawHeaders: [\n  'X-Auth-Token',\n  '§'\n]"],
  [madeUp(14), "setx API_TOKEN §"],
  [madeUp(14), "vault login §"],
  [madeUp(14), "AUTH default §"],
  [madeUp(24), "https://shop.example/reset-password/§"],
  [madeUp(24), '{"kty":"EC","d":"§"}'],
  ["hunter", "::add-mask::§"],
  ["hunter", "echo app:§ | chpasswd"],
  ["hunter", "rabbitmqctl add_user app §"],
  ["hunter", 'ConvertTo-SecureString "§" -AsPlainText'],
  ["hunter2", "Passwort: §"],
  ["hunter", "пароль: §"],
  ["hunter2", "密码：§"],
  ["someone", "projects/-Users-§-shop"],
  ["some.one", "no account for §@corp.example"],
  ["büro", "Author: J <§@corp.example>"],
  ["someone", "cannot read /Users/§/.config"],
  ["someone", "gcc -I/home/§/include"],
  ["someone", "at file:///home/§/a.js"],
  ["someone", "in /mnt/c/Users/§/shop"],
  ["Some One", "C:\\Users\\§\\AppData"],
  ["someone", '"C:\\\\Users\\\\§\\\\shop"'],
];

const LOOKALIKES = [
  "SyntaxError: Unexpected token '}' in JSON",
  "Unexpected token: punc ())",
  "undefined reference to wsk_socket_open",
  'FATAL: password authentication failed for user "app"',
  "Access denied for user 'app'@'localhost' (using password: YES)",
  "Error: Cannot find module '@babel/preset-env@7.24.0'",
  "node_modules/.pnpm/vite@5.4.0_sass@1.0.0/node_modules/vite/index.js",
  "git@git.example: Permission denied (publickey).",
  "TypeError: createAuthenticationTokenProviderFactory is not a function",
  "KeyError: 'STRIPE_SECRET_KEY'",
  "GITHUB_TOKEN: unbound variable",
  "deploy.sh: line 3: DB_PASSWORD: parameter null or not set",
  "Missing environment variable for the token: GITHUB_TOKEN",
  "TokenExpiredError: jwt expired",
  "Invalid token: expired",
  "password: must be at least 8 characters",
  "src/auth/token.ts:12:5: error",
  "error[E0433]: failed to resolve auth::token::parse",
  "function login(password: string, token: Token) {",
  "const token = await getToken();",
  "connect(password=settings.password)",
  "PASSWORD_FILE=/run/secrets/db max_tokens=4096",
  "API_TOKEN=$API_TOKEN deploy --token is required",
  "--- PASS: TestLogin (0.00s)",
  "test_reset_password: FAILED",
  "duplicate key: orders_customer_id_fkey",
  "Rotate the password for the staging database",
  "feature/PROJ-1234-add-password-reset-to-the-login-page",
  "task-list-for-the-next-sprint-and-more",
  "mysql -u root -p shop",
  "docker run -p 8080:80 -u 1000:1000 web",
  "http://localhost:3000/@vite/client",
  "GET /home/dashboard and src/pages/home/index.tsx",
  "icon@2x.png",
  'getSecret("Billing2") and secret "shop-db-2" not found',
  "Token(kind='Identifier'), InvalidToken('Signature has expired')",
  'importKey(encode(password), "PBKDF2")',
  "password reset_v2 failed",
  "passwd: Authentication token manipulation error",
  "PASS src/cart2.test.js",
  "const basicAuth = (options) => base64.b64encode(x)",
  "def login(self, passwd=None):",
  "creds = base64.b64encode(pair)",
  "getUserByIdOrNullIfNotSetInDbForTheApp",
  "testParseHTTP2HeadersWithUTF8AndBase64Values",
  "dist/assets/chunk-vendors-DiwrgTda.js and Qt5CoreConfigExtrasMkspecDir.cmake",
  "authorization: missing credentials",
  "ℹ pass 12, token: Identifier",
  `commit ${hex(40)}`,
  `integrity sha512-${madeUp(86)}==`,
  "undefined symbol _ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEC1Ev",
  "数据库连接失败：密码错误",
];

describe("built-in rules", () => {
  test.each(SECRETS)("hide the secret in case %#", (secret, line) => {
    const redacted = redact(`failed:\n${line.replace("§", secret)}\nnext line`);
    for (const part of secret.split(" ")) expect(redacted).not.toContain(part);
    expect(redacted).toMatch(/^failed:\n.*\nnext line$/s);
    expect(redact(redacted)).toBe(redacted);
  });

  test.each(LOOKALIKES)("keep %s", (line) => {
    expect(redact(line)).toBe(line);
  });

  test("keep what stands around a secret", () => {
    expect(redact("postgres://app:hunter2@db.example:5432/shop")).toBe(
      "postgres://app:<secret>@db.example:5432/shop",
    );
    expect(redact("a=1&password=hunter2&b=2")).toBe("a=1&password=<secret>&b=2");
    expect(redact("/home/someone/shop by someone@corp.example")).toBe("/home/<user>/shop by <email>");
  });

  test("hide all of a value that is longer than the part that is judged", () => {
    expect(redact(`token=${hex(900)} next`)).toBe("token=<secret> next");
  });

  const { text, body } = privateKey(6);
  const lines = text.split("\n");
  test.each([
    ["whole", text],
    ["in JSON", JSON.stringify({ pem: text })],
    ["without its first line", lines.slice(1).join("\n")],
    ["without its last line", lines.slice(0, -1).join("\n")],
    ["behind labels", lines.map((line) => `web | ${line}`).join("\n")],
  ])("hide a private key %s", (_, key) => {
    const redacted = redact(`it failed:\n${key}\nand then stopped`);
    expect(body.filter((line) => redacted.includes(line))).toEqual([]);
    expect(redacted).toMatch(/^it failed:\n.*\nand then stopped$/s);
  });
});

describe("options", () => {
  test("values of secret variables are hidden anywhere, also encoded", () => {
    const env = {
      DEPLOY_TOKEN: "plain words",
      DATABASE_URL: "postgres://a:opensesame@db/x",
      EDITOR: "neovim",
    };
    const text = "got plain words, plain%20words and opensesame in neovim";
    expect(createRedactor({ env })(text)).toBe("got <secret>, <secret> and <secret> in neovim");
  });

  test("values that are ordinary words or paths stay", () => {
    const env = {
      POSTGRES_PASSWORD: "postgres",
      SSH_AUTH_SOCK: "/run/agent",
      PWD: "/srv/shop",
      USE_TOKEN: "false",
    };
    const text = "postgres at /run/agent in /srv/shop is false";
    expect(createRedactor({ env })(text)).toBe(text);
  });

  test("a home folder is hidden wherever it is, and a longer name is another folder", () => {
    const hidden = createRedactor({ home: "/nfs/u7/someone" })("/nfs/u7/someone/.npmrc, /nfs/u7/someone2");
    expect(hidden).toBe("~/.npmrc, /nfs/u7/someone2");
  });

  test("a user's pattern adds to the rules, and cannot break one or eat a mask", () => {
    const custom = createRedactor({ patterns: ["ACME-\\d+", "password", "secret", "x*"] });
    expect(custom("ACME-12 password=hunter2")).toBe("<secret> <secret>=<secret>");
  });

  test("no pattern of a user uncovers a secret", () => {
    const patterns = fc.subarray([
      "\\w+=",
      "[:@]",
      "pass|token|key",
      "\\s",
      "^.",
      "<\\w+>",
      "[A-Z]{2}",
      "['\"]",
    ]);
    const property = fc.property(fc.constantFrom(...SECRETS), patterns, ([secret, line], chosen) => {
      const redacted = createRedactor({ patterns: chosen })(line.replace("§", secret));
      const fragments = redacted.split(/<\w+>/);
      const visible = redact(line.replace("§", secret));
      expect(fragments.filter((fragment) => !visible.includes(fragment))).toEqual([]);
    });
    fc.assert(property, SEEDED);
  });

  test("an invalid pattern is refused at once", () => {
    expect(() => createRedactor({ patterns: ["("] })).toThrow(SyntaxError);
  });
});

describe("any text", () => {
  const fragment = fc.oneof(
    fc.string({ unit: "binary", maxLength: 4 }),
    fc.constantFrom(...SECRETS.flatMap(([secret, line]) => [secret, ...line.split("§")])),
    fc.constantFrom("\n", "\r", "\0", "\x1b[", "\ud800", " ", '"', "<secret>", "@", "="),
  );
  const anyText = fc.array(fragment, { maxLength: 12 }).map((parts) => parts.join(""));

  test("comes out well-formed and printable, and the same when redacted again", () => {
    const property = fc.property(anyText, (text) => {
      const redacted = redact(text);
      expect(redacted.isWellFormed()).toBe(true);
      expect(redacted.replace(/[\n\t]/g, "")).not.toMatch(/\p{Cc}/u);
      expect(redact(redacted)).toBe(redacted);
    });
    fc.assert(property, { ...SEEDED, numRuns: 3000 });
  });
});
