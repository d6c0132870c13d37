# yaml-language-server: $schema=playbook.schema.json
# What goes wrong in fresh worktrees and in parallel work. Put your project's own commands into the fixes.
# A code here is often two parts of one line, with a name or a path between them.
format: 1

families:
  - { id: dependencies, title: Dependencies that are missing or do not fit }
  - { id: worktree_setup, title: Something that a fresh checkout lacks }
  - { id: worktree_conflict, title: Worktrees of one repository get in each other's way }
  - { id: git_lock, title: Another git process holds a lock }
  - { id: git_history, title: A branch is not in the state that the command needs }
  - { id: shared_resource, title: Parallel work shares a resource of the machine }
  - { id: database_state, title: The database does not fit this branch }

synonyms:
  - [dependency, package, module, library]
  - [worktree, work tree, working tree]
  - [in use, taken, occupied, busy]
  - [database, db]
  - [environment variable, env var]

probes:
  - id: list-installed
    kind: command
    check: npm ls --depth=0
    supports_if: It reports packages as missing or invalid.
    refutes_if: It exits with 0.
  - id: list-git-processes
    kind: command
    check: pgrep -lx git
    supports_if: A git process is running.
  - id: list-worktrees
    kind: command
    check: git worktree list
    supports_if: It shows the branch or the folder that the error names.
  - id: find-listener
    kind: command
    check: lsof -nP -iTCP:<port> -sTCP:LISTEN

runbooks:
  - id: prepare-worktree
    title: Make a fresh worktree ready for work
    steps:
      - "If there is a .gitmodules: git submodule update --init --recursive"
      - Switch to the versions of Node and Python that the project names.
      - Install from the lock file, in this worktree. A link to another worktree's packages runs that one's code.
      - Make .env from the project's example, with ports and a database name that no other worktree uses.
      - Run the project's build and its migrations.

cards:
  # Dependencies

  - id: node-package-missing
    family: dependencies
    title: A Node package is not installed in this worktree
    phrases:
      - Cannot find module
      - Cannot find package
      - 'ERROR: Could not resolve "'
      - '[ERROR] Could not resolve "'
    # These are the project's own files, its aliases for them, and Node's built-in modules.
    unless:
      - Cannot find module '.
      - Cannot find module '/
      - Cannot find module '~
      - Cannot find module '@/
      - Cannot find package '@/
      - "Cannot find module 'node:"
      - Cannot find module providing
      - "ERR_MODULE_NOT_FOUND]: Cannot find module"
      - "requireStack: []"
      - has a valid "main" entry
      - Could not resolve ".
      - Could not resolve "@/
      - 'Could not resolve "node:'
    checks: [npm ls --depth=0, grep -n <package> package.json]
    fixes:
      - If node_modules is a link, make it a folder of this worktree's own first. npm ci would empty what it points to.
      - "If package.json lists it, install from the lock file with the project's package manager, such as: npm ci"
    disconfirmations:
      - No package.json lists it. Then the import is wrong, or the dependency was never added.
      - It is in node_modules already.
    probes: [list-installed]
    runbook: prepare-worktree

  - id: node-tool-missing
    family: dependencies
    title: A tool from node_modules is not installed in this worktree
    phrases:
      - "biome: not found"
      - "biome: command not found"
      - "eslint: not found"
      - "eslint: command not found"
      - "jest: not found"
      - "jest: command not found"
      - "mocha: not found"
      - "mocha: command not found"
      - "next: command not found"
      - "1: next: not found"
      - "prettier: not found"
      - "prettier: command not found"
      - "tsc: not found"
      - "tsc: command not found"
      - "tsx: not found"
      - "tsx: command not found"
      - "turbo: not found"
      - "turbo: command not found"
      - "vite: not found"
      - "vite: command not found"
      - "vitest: not found"
      - "vitest: command not found"
      - "webpack: not found"
      - "webpack: command not found"
      - but node_modules missing
      - find the node_modules state file
    checks: [ls node_modules/.bin]
    fixes:
      - If node_modules is a link, make it a folder of this worktree's own first. npm ci would empty what it points to.
      - "Install from the lock file, with the development dependencies, such as: npm ci --include=dev"
    disconfirmations:
      - It is in node_modules/.bin. Then call it through a script of package.json, which puts that folder on PATH.
      - No package.json lists it.
    probes: [list-installed]
    runbook: prepare-worktree

  - id: lock-file-behind
    family: dependencies
    title: package.json and the lock file disagree
    phrases:
      - can only install packages when your package.json and package-lock.json
      - ERR_PNPM_OUTDATED_LOCKFILE
    checks: [git diff HEAD -- package.json, git log -3 --stat -- package.json "*lock*"]
    fixes:
      - "If the change to package.json is meant, bring the lock file up to it and commit both. For npm: npm install"
    disconfirmations: [The same commit installs with the version of the package manager that CI uses.]

  - id: node-version-unsupported
    family: dependencies
    title: This shell has a version of Node or npm that the project does not accept
    phrases: [code EBADENGINE, The engine "node" is incompatible, ERR_PNPM_UNSUPPORTED_ENGINE]
    checks: [node --version, npm pkg get engines, cat .nvmrc .node-version .tool-versions]
    fixes: [Switch this shell to the version that the project names. Leave the requirement as it is.]
    disconfirmations:
      - The version is the project's own. Then a new dependency asks for more than the project does.

  - id: native-module-other-node
    family: dependencies
    title: A native module was built for another version of Node
    phrases: [was compiled against a different Node.js version]
    checks: [node -p "process.version + ' ABI ' + process.versions.modules", ls -ld node_modules]
    fixes:
      - First switch to the version of Node that the project names.
      - "If it still fails, and node_modules is no link into another worktree: npm rebuild <package>"
    disconfirmations: [Electron or an editor loads the module. Then it must be built for that program's Node.]

  - id: native-module-other-platform
    family: dependencies
    title: A native module or library was built for another system or processor
    phrases:
      - invalid ELF header
      - wrong ELF class
      - not a mach-o file
      - not valid mach-o file
      - but is an incompatible architecture
    checks: [file <path>, uname -sm]
    fixes:
      - Install the dependencies on the system that runs them. Give a container a folder of its own for them.
    disconfirmations: [The file is text. Then it is a Git LFS pointer or a failed download.]

  - id: native-module-not-built
    family: dependencies
    title: A native module is installed, but was never built
    phrases: [Could not locate the bindings file]
    checks: [npm config get ignore-scripts, find node_modules/<package> -name "*.node"]
    fixes:
      - "Build that one package: npm rebuild <package>"
      - If install scripts are turned off on purpose, ask your user before you allow one.
    disconfirmations: [The .node file is there. Then a bundler has moved the code away from it.]

  - id: python-package-missing
    family: dependencies
    title: The Python that ran lacks a package
    phrases: ["ModuleNotFoundError: No module named"]
    checks: [python3 -c "import sys; print(sys.prefix)", ls -d .venv venv]
    fixes:
      - Run it with this worktree's virtual environment, and install the project's declared dependencies there.
    disconfirmations:
      - The module is the project's own. Then the working folder or the import path is wrong.
      - The project does not declare it. A module's name need not be its package's, so do not install by a guess.
    runbook: prepare-worktree

  # What git does not bring along

  - id: virtualenv-missing
    family: worktree_setup
    title: This worktree has no virtual environment
    codes:
      - { name: venv/bin/, value: No such file }
      - { name: venv/bin/, value: not found }
    unless: [can't open file, Traceback]
    checks: [ls -d .venv venv]
    fixes:
      - Make one here with the project's tool, such as uv sync or python3 -m venv .venv, and install its dependencies.
      - Do not copy another worktree's. Its scripts and editable installs point back to that worktree.
    disconfirmations:
      - The environment is there. Then it lacks that one program, or its Python was removed.
    runbook: prepare-worktree

  - id: env-file-missing
    family: worktree_setup
    title: This worktree has no .env, since git ignores that file
    codes:
      - { name: ENOENT, value: "'.env'" }
      - { name: ENOENT, value: "/.env'" }
      - { name: No such file or directory, value: "'.env'" }
      - { name: No such file or directory, value: "/.env'" }
    phrases: [".env: No such file", ".env: not found", .env not found]
    checks: [ls -a, git check-ignore -v .env]
    fixes:
      - Make it from the project's example, such as .env.example. Ask your user for secrets, and never commit it.
    disconfirmations: [It is at the top of the worktree. Then the command ran in another folder.]
    runbook: prepare-worktree

  - id: env-variable-unset
    family: worktree_setup
    title: An environment variable is not set in this shell
    codes:
      - { name: File "<frozen os>", value: in __getitem__ }
      - { name: /os.py", value: in __getitem__ }
    phrases: [": unbound variable", ": parameter not set", ": parameter null or not set"]
    checks: [git grep -n <variable>, ls -a]
    fixes:
      - See where the project expects it from, such as .env or .envrc, and load that. Do not make up a value.
    disconfirmations:
      - It is an argument or a variable of the script itself. Then the call or the script is wrong.

  - id: build-output-missing
    family: worktree_setup
    title: The project has not been built in this worktree
    codes:
      - { name: Cannot find module, value: "/dist/index.js'" }
    phrases:
      - Cannot find module 'dist/
      - Cannot find module './dist/
      - Cannot find module '../dist/
      - Could not find a production build in
    checks: [npm run, git check-ignore -v dist/]
    fixes:
      - Run the project's build. In a monorepo, build the packages that this one needs first.
    disconfirmations:
      - The file belongs to a package from the registry. Then its installation is incomplete.
      - The build ran, and writes somewhere else.
    runbook: prepare-worktree

  - id: submodule-empty
    family: worktree_setup
    title: A submodule is not checked out in this worktree
    codes:
      - { name: third_party/, value: No such file or directory }
      - { name: third-party/, value: No such file or directory }
      - { name: submodules/, value: No such file or directory }
    phrases: [in unpopulated submodule, does not contain a CMakeLists.txt file]
    checks: [git submodule status]
    fixes: ["If its line starts with a minus: git submodule update --init --recursive -- <path>"]
    disconfirmations: [No line of git submodule status starts with a minus.]
    runbook: prepare-worktree

  - id: submodule-commit-unpushed
    family: worktree_setup
    title: The branch names a commit of a submodule that its remote does not have
    phrases: [Direct fetching of that commit failed]
    checks: [git log -3 --format="%h %an %s" -- <path>]
    fixes:
      - Whoever moved the submodule pushes that commit from their own worktree. Do not point it elsewhere.
    disconfirmations: [The remote has the commit. Then the fetch failed for want of access or network.]

  - id: script-not-executable
    family: worktree_setup
    title: A script was checked out without the right to run it
    phrases: [".sh: Permission denied", "gradlew: Permission denied", "mvnw: Permission denied"]
    checks: [git ls-files --stage <path>]
    fixes: ["If its mode is 100644: chmod +x <path>, and commit that so that the next worktree has it."]
    disconfirmations:
      - Its mode is 100755. Then the folder is mounted noexec, or a sandbox forbids it.

  - id: git-identity-unknown
    family: worktree_setup
    title: git has no name and address to commit under
    phrases: [Please tell me who you are]
    checks: [git config --show-origin user.email, printenv HOME]
    fixes:
      - Ask your user which identity to use. Do not invent one. A repository's settings hold for all its worktrees.
    disconfirmations: [It happens in a test with a home folder of its own. Then that test has to set one.]

  - id: history-shallow
    family: worktree_setup
    title: The clone is too shallow to hold the commit where two branches part
    phrases: [": no merge base", shallow update not allowed]
    checks: [git rev-parse --is-shallow-repository]
    fixes: ["If that prints true: git fetch --unshallow"]
    disconfirmations: [It prints false. Then the branches have no common history.]

  # Worktrees

  - id: dot-git-is-a-file
    family: worktree_conflict
    title: A script takes .git for a folder, and in a linked worktree it is a file
    codes:
      - { name: .git/, value: Not a directory }
      - { name: Not a directory, value: .git/ }
      - { name: ENOTDIR, value: .git/ }
    checks: [cat .git]
    fixes:
      - "Have the script ask git for the place: git rev-parse --git-path NAME. Leave the .git file as it is."
    disconfirmations: [.git is a folder here.]

  - id: branch-in-other-worktree
    family: worktree_conflict
    title: Another worktree has that branch checked out
    codes:
      - { name: cannot delete branch, value: checked out at }
      - { name: refusing to fetch into branch, value: checked out at }
    phrases: [is already checked out at, used by worktree at]
    checks: [git worktree list]
    fixes:
      - "To build on it: git switch -c <new-branch> <branch>"
      - "To look at it: git switch --detach <branch>"
      - Do not force it. The other worktree's files would no longer agree with its branch.
    disconfirmations: [The list calls that worktree prunable. Then its folder was moved or removed.]
    probes: [list-worktrees]

  - id: branch-name-taken
    family: worktree_conflict
    title: A branch of that name exists, and all worktrees share their branches
    codes:
      - { name: a branch named, value: already exists }
    checks: [git log -3 <branch> --, git worktree list]
    fixes: [Choose another name. Do not use -B or -C. They reset the branch and drop its commits.]
    disconfirmations: [The branch is your own from earlier. Then switch to it.]

  - id: worktree-folder-gone
    family: worktree_conflict
    title: git still lists a worktree whose folder is gone
    phrases: [is a missing but already registered worktree, is a missing but locked worktree]
    checks: [git worktree prune --dry-run --verbose]
    fixes:
      - Use another path for the new worktree.
      - "If the old one was only moved: git worktree repair <new-path>"
    disconfirmations: [The folder is on a disk or in a container that is not mounted here.]
    probes: [list-worktrees]

  - id: worktree-link-broken
    family: worktree_conflict
    title: This worktree's .git file points to a place that is not there
    codes:
      - { name: "not a git repository:", value: /worktrees/ }
    phrases: [gitfile does not point to a valid repository]
    checks: [cat .git]
    fixes:
      - "If the main checkout was moved, run there: git worktree repair <path>"
      - In a container, mount the main checkout's .git at the same path too. Do not run git init here.
    disconfirmations:
      - The file points into .git/modules. Then it is a submodule's.
      - The main checkout does not list this worktree. Then it was pruned. Copy your changes to a new one.

  - id: worktree-has-changes
    family: worktree_conflict
    title: The worktree to be removed holds work that is not committed
    phrases: [contains modified or untracked files]
    checks: [git -C <path> status --short]
    fixes: [Have its owner commit what matters. Forcing the removal loses those files for good.]
    disconfirmations: [All that the status lists is output of a build.]

  - id: working-folder-removed
    family: worktree_conflict
    title: The folder that this shell is in has been removed
    phrases: [uv_cwd, Unable to read current working directory, cannot access parent directories]
    checks: [ls -d "$PWD"]
    fixes:
      - Change to your worktree by its full path. If it is gone, its commits are still on its branch.
    disconfirmations: [The error is about permissions. Then a folder above this one cannot be read.]

  # Locks

  - id: git-index-locked
    family: git_lock
    title: Another git process holds the lock on this worktree's index, or has left it behind
    phrases: ["index.lock': File exists"]
    checks: [pgrep -lx git, ls -l "$(git rev-parse --git-path index.lock)"]
    fixes:
      - Wait some seconds and try again. A commit holds the lock while its hooks run or its editor is open.
      - If no git process runs and the lock is minutes old, it was left behind. Only then move that one file away.
    disconfirmations: [The lock is gone by now.]
    probes: [list-git-processes]

  - id: git-ref-locked
    family: git_lock
    title: Another git process is updating the same branch or tag
    codes:
      - { name: cannot lock ref, value: File exists }
      - { name: cannot lock ref, value: but expected }
    checks: [pgrep -lx git]
    fixes: [Wait some seconds and try again. Fetches in different worktrees write the same refs.]
    disconfirmations:
      - It fails each time with no git running. Then a lock was left behind, or two refs differ only in letter case.
    probes: [list-git-processes]

  - id: git-config-locked
    family: git_lock
    title: Another git process is writing the settings that all worktrees share
    codes:
      - { name: could not lock config file, value: File exists }
    checks: [pgrep -lx git, git branch -vv]
    fixes:
      - See how much of the command took effect, and repeat the rest. Add worktrees one after another.
    disconfirmations: [It fails each time with no git running. Then config.lock was left behind.]
    probes: [list-git-processes]

  # Branches

  - id: branch-without-upstream
    family: git_history
    title: The branch is new, and follows no remote branch
    phrases: [has no upstream branch, There is no tracking information for the current branch]
    checks: [git branch -vv]
    fixes:
      - "If you are meant to publish it: git push --set-upstream origin HEAD"
      - "To take in another branch, name it: git fetch origin && git merge origin/<branch>"
    disconfirmations: [The project merges worktrees locally and pushes none of their branches.]

  - id: branch-behind-remote
    family: git_history
    title: The remote branch has commits that this one lacks
    phrases:
      - (fetch first)
      - (non-fast-forward)
      - Need to specify how to reconcile divergent branches
      - Not possible to fast-forward
    checks: ['git fetch && git log --oneline --left-right "HEAD...@{upstream}"']
    fixes:
      - Merge them or rebase onto them, as the project does, and run the tests again. Forcing would drop them.
    disconfirmations: [They are your own commits from before a rebase or an amend.]

  - id: head-detached
    family: git_history
    title: This worktree is on no branch
    phrases: [You are not currently on a branch]
    checks: [git status]
    fixes: ["Give your commits a branch before you switch away: git switch -c <new-branch>"]
    disconfirmations: [A rebase or a bisect is under way. Then finish that first.]

  - id: uncommitted-changes-in-the-way
    family: git_history
    title: Changes that are not committed are in the way
    phrases:
      - would be overwritten by checkout
      - would be overwritten by merge
      - "rebase: You have unstaged changes"
      - "rebase: Your index contains uncommitted changes"
    checks: [git status --short]
    fixes:
      - Commit them first. Avoid git stash here. All worktrees share one stash, and another may pop yours.
    disconfirmations:
      - You did not make them. Then someone else works in this folder, or a tool rewrote the files.

  - id: merge-conflict
    family: git_history
    title: Two branches changed the same lines
    phrases: [Merge conflict in]
    checks: [git diff --name-only --diff-filter=U, git log --merge --oneline]
    fixes:
      - Read what each side meant and keep both intents. Stage the files and run the tests before you continue.
    disconfirmations: [The file is generated. Then settle its source and generate it again.]

  - id: lock-file-conflict
    family: git_history
    title: Two branches changed the lock file
    codes:
      - { name: Merge conflict in, value: package-lock.json }
      - { name: Merge conflict in, value: pnpm-lock.yaml }
      - { name: Merge conflict in, value: yarn.lock }
    checks: [git diff --name-only --diff-filter=U]
    fixes:
      - "Settle package.json first, and let the package manager merge the lock file: npm install --package-lock-only, pnpm install or yarn install"
      - Do not make it afresh. That would update every dependency.
    disconfirmations: [The two branches use different package managers or formats of the file.]

  - id: merge-unfinished
    family: git_history
    title: An earlier merge or rebase in this worktree is not finished
    phrases:
      - You have not concluded your merge
      - because you have unmerged files
      - you need to resolve your current index first
      - there is already a rebase-merge directory
    checks: [git status]
    fixes: [Finish what git status names. Aborting it loses the conflicts that are settled so far.]
    disconfirmations: [You did not begin it. Then ask who else works in this folder.]

  - id: conflict-markers-left
    family: git_history
    title: A file still has the markers of a merge conflict
    phrases: ["<<<<<<< HEAD", version control conflict marker, Merge conflict marker encountered]
    checks: ['git grep -nE "^(<{7}|>{7}) "']
    fixes: [Settle each marked place. Taking out only the markers leaves both versions in the code.]
    disconfirmations: [The markers are in a fixture or a document on purpose.]

  # The machine

  - id: port-in-use
    family: shared_resource
    title: The port is in use, perhaps by another worktree's server
    phrases: [EADDRINUSE, address already in use, port is already allocated]
    checks: ["lsof -nP -iTCP:<port> -sTCP:LISTEN", lsof -a -p <pid> -d cwd]
    fixes:
      - Use another port for this worktree, or port 0 in tests. Stop the other process only if you started it.
      - Do not test against the server that is there. It may run another branch's code.
    disconfirmations:
      - Nothing listens there once your command has ended. Then it binds the port twice itself.
    probes: [find-listener]

  - id: local-service-down
    family: shared_resource
    title: Nothing listens on the local port that this worktree connects to
    codes:
      - { name: connection to server at "localhost", value: Connection refused }
      - { name: connection to server at "127.0.0.1", value: Connection refused }
    phrases: [ECONNREFUSED 127.0.0.1, "ECONNREFUSED ::1"]
    checks: ["lsof -nP -iTCP:<port> -sTCP:LISTEN"]
    fixes:
      - Start the service as the project's docs say, or correct the port in this worktree's settings.
    disconfirmations:
      - Something listens there now. Then it was still starting, or it listens on another address.
    probes: [find-listener]

  - id: too-many-open-files
    family: shared_resource
    title: A process has reached its limit of open files
    phrases: [too many open files]
    checks: [ulimit -n, lsof -p <pid>]
    fixes:
      - Run fewer workers at once. Keep watchers and test runners out of worktrees that lie inside this one.
    disconfirmations:
      - The number grows steadily under a constant load. Then the program does not close its files.

  - id: sqlite-locked
    family: shared_resource
    title: Another connection is writing the same SQLite file
    phrases: [database is locked, SQLITE_BUSY]
    checks: [lsof <path>]
    fixes:
      - Give each worktree and test worker its own file, or set a busy timeout.
      - Leave the -wal and -journal files alone. The database needs them to stay whole.
    disconfirmations: [Only your process has it open. Then one of its own transactions was left open.]

  - id: database-in-use
    family: shared_resource
    title: Other sessions are using the PostgreSQL database to be dropped or copied
    phrases: [is being accessed by other users]
    checks: ['psql -c "SELECT datname, pid, application_name FROM pg_stat_activity"']
    fixes:
      - Give this worktree a database of its own name. Do not end sessions that may be another worktree's.
    disconfirmations: [They are your own. Then close your pool first.]

  # Databases

  - id: database-not-created
    family: database_state
    title: The PostgreSQL database that this worktree names has not been created
    codes:
      - { name: 'FATAL: database "', value: does not exist }
      - { name: 'error: database "', value: does not exist }
    checks: [psql --list]
    fixes:
      - If the server is your local one, create it with the project's setup command, and run the migrations.
    disconfirmations: [The name is your login name. Then the setting that names the database was not loaded.]
    runbook: prepare-worktree

  - id: migrations-not-applied
    family: database_state
    title: The database lacks a table that this branch expects
    codes:
      - { name: relation ", value: does not exist }
    phrases: ["no such table:"]
    checks:
      - See which database this worktree uses, and compare its applied migrations with the branch's.
    fixes:
      - Run this branch's migrations on a database of this worktree's own. On a shared one they change it for all.
    disconfirmations: [No migration creates it. Then its name or its schema is wrong in the query.]
    runbook: prepare-worktree

  - id: migration-already-applied
    family: database_state
    title: The table is there already, perhaps from another branch's migration
    codes:
      - { name: relation ", value: already exists }
    unless: ["already exists, skipping"]
    checks:
      - See which database this worktree uses, and compare its applied migrations with the branch's.
    fixes:
      - Migrate a new database of this worktree's own. Leave the table alone, since another branch may need it.
    disconfirmations: [It fails on an empty database too. Then two migrations of this branch create it.]
