import { expect, test } from "vitest";
import { parseCommand } from "../../../src/fingerprint/classification/shell.ts";
import { isTestRun } from "../../../src/fingerprint/classification/test-commands.ts";
import { testsPassed } from "../../../src/work/test-runs/outcome.ts";

const runsTests = (line) => parseCommand(line).some(isTestRun);

test("commands that run tests are told from those that only name them", () => {
  const runs = `npm test; npm t; npm run -s test:unit; CI=1 pnpm --filter web test; yarn workspace web jest;
    npm --prefix web test; npx vitest run; node --test; node test.js; tsx src/cart.test.ts; bun test; pytest -k cart;
    python3 -m unittest; uv run pytest; python manage.py test; tox; go test ./...; cargo +nightly test;
    cargo nextest run; mvn -q clean test; ./gradlew :app:test; make -C web test; bundle exec rspec; bin/test;
    ./run_tests.sh; bash scripts/run-tests.sh; timeout 60 dotnet test; npx playwright test; waysign run -- mix test`;
  const others = `git add tests; git commit -m test; cat cart.test.ts; test -f a; mkdir test; cp a.test.js b; npm i jest;
    pip install pytest; npx eslint test; yarn prettier a.test.ts; go vet ./tests; npm run build -w test; npm run;
    make -C test; chmod +x test.sh; docker build test; node --check a.test.js; node build.js test; pytest --version;
    pytest --collect-only; cargo test --no-run; jest --watch; npm run test:watch; vitest --help; echo npm test;
    npx playwright install`;
  expect(runs.split(";").filter((line) => !runsTests(line))).toEqual([]);
  expect(others.split(";").filter(runsTests)).toEqual([]);
});

const [PASSED, FAILED] = ["Tests  12 passed (12)\n", "Tests  1 failed | 11 passed (12)\n"];

test.each([
  ["npm test", 0, "Error: logged by a passing test", true],
  ["cd web && npm test", 1, "", false],
  ["npm ci && npm test && git commit -am x", 0, "", true],
  ["npm test && git push", 1, `${PASSED}error: failed to push some refs\n`, true],
  ["npm test && git push", 1, FAILED, false],
  ["git pull && npm test", 1, "Your branch has no upstream\n", null],
  ["npm test 2>&1 | tail -3", 0, PASSED, true],
  ["npm test 2>&1 | tail -3", 0, FAILED, false],
  ["npm test || true", 0, FAILED, false],
  ["npm test; cat notes.txt", 0, FAILED, false],
  ["npm test | grep failed", 1, "", null],
  ["npm test | head -1", 0, "✓ adds tax\n", null],
  ["node --test | tail -1", 0, "# duration_ms 52\n", null],
  ["npm test >log; echo $?", 0, "0\n", true],
  ["npm test >log; echo $?", 0, "1\n", false],
  ["npm test >log &", 0, "", null],
  ["! npm test", 0, FAILED, false],
  ["for i in 1 2; do npm test; done", 0, FAILED + PASSED, false],
])("`%s` with exit code %i and output %j has the result %s", async (command, exitCode, output, passed) => {
  expect(await testsPassed(parseCommand(command), { command, exitCode, output })).toBe(passed);
});

test("where the host hides the exit code, the output decides", async () => {
  const result = { command: "npm test", exitCode: 0, hidesExit: true, output: FAILED };
  expect(await testsPassed(parseCommand("npm test"), result)).toBe(false);
});
