/**
 * The user names that container images, CI runners and packages create. They identify no person, so a path such as
 * `/home/node` is not redacted.
 */
export const SERVICE_ACCOUNTS = [
  ...["root", "app", "appuser", "nonroot", "nobody", "user", "service", "worker", "web", "www", "www-data"],
  ...["node", "nodejs", "nextjs", "deno", "bun", "python", "rails", "django", "spring", "gradle", "maven"],
  ...[
    "runner",
    "runneradmin",
    "circleci",
    "gitlab-runner",
    "jenkins",
    "buildkite-agent",
    "vsts",
    "dependabot",
    "ci",
  ],
  ...["build", "builder", "deploy", "deployer", "git", "docker", "container", "agent", "site", "linuxbrew"],
  ...["ubuntu", "debian", "centos", "fedora", "alpine", "ec2-user", "azureuser", "vagrant", "pi", "bitnami"],
  ...["vscode", "codespace", "gitpod", "coder", "jovyan", "pptruser", "pwuser", "seluser"],
  ...["postgres", "mysql", "redis", "nginx", "airflow", "hadoop", "spark", "elasticsearch"],
];

export function isServiceAccount(name: string): boolean {
  return SERVICE_ACCOUNTS.includes(name);
}

export function isServiceHome(folder: string): boolean {
  const [, root, name = ""] = /^\/(?:(root)|(?:home|Users)\/([^/]+))\/?$/.exec(folder) ?? [];
  return isServiceAccount(root ?? name);
}
