import { after, running } from "./failure-sandbox.ts";

const WITH_REMOTE = `git clone -q --bare "$MAIN" ../origin.git; git remote add origin "$PWD/../origin.git"`;
const OVERTAKEN = `${WITH_REMOTE}
  git push -qu origin mine
  git -C "$MAIN" commit -q --allow-empty -m theirs; git -C "$MAIN" push -q origin main:mine
  git commit -q --allow-empty -m ours`;
const WITH_SUBMODULE = `git config --global protocol.file.allow always
  git init -q ../lib; echo "int one();" > ../lib/lib.h; git -C ../lib add .; git -C ../lib commit -qm lib
  git -C "$MAIN" submodule -q add "$PWD/../lib" third_party/lib; git -C "$MAIN" commit -qm lib`;

const bothChange = (
  file,
) => `echo "theirs = 1" > "$MAIN/${file}"; git -C "$MAIN" add .; git -C "$MAIN" commit -qm theirs
  echo "ours = 2" > ${file}; git add .; git commit -qm ours`;
const inConflict = (file) => `${bothChange(file)}; git merge main || true`;

/** The command runs while git is in the middle of a commit, from the hook that git calls at that point. */
function duringCommit(hook, command) {
  const steps = `cat > "$MAIN/.git/hooks/${hook}" <<'END'
#!/bin/sh
[ -n "$INSIDE" ] || [ "$1" = preparing ] || [ "$1" = aborted ] || env -u GIT_INDEX_FILE INSIDE=1 ${command}
END
    chmod +x "$MAIN/.git/hooks/${hook}"; echo two > notes.txt`;
  return after({ steps }, "git commit -qam two");
}

export const GIT_CAUSES = {
  "submodule-empty": [
    after({ steps: `${WITH_SUBMODULE}; git merge main` }, "cp third_party/lib/lib.h ."),
    after({ steps: `${WITH_SUBMODULE}; git merge main` }, "cd third_party/lib && git add ."),
  ],
  "submodule-commit-unpushed": [
    after(
      {
        steps: `${WITH_SUBMODULE}; git -C "$MAIN/third_party/lib" commit -q --allow-empty -m local
          git -C "$MAIN" commit -qam move; git merge main`,
      },
      "git submodule update --init",
    ),
  ],
  "git-identity-unknown": [
    after(
      { steps: "git config --global --remove-section user; git config --global user.useConfigOnly true" },
      "git commit --allow-empty -m two",
    ),
  ],
  "history-shallow": [
    after(
      {
        steps: `${bothChange("notes.txt")}; git clone -q --depth 1 --no-single-branch "file://$MAIN" ../shallow`,
      },
      "git -C ../shallow diff origin/main...origin/mine",
    ),
  ],
  "dot-git-is-a-file": [
    running("cat .git/HEAD"),
    running(`node -e 'require("fs").readFileSync(".git/HEAD")'`),
    running(`python3 -c 'open(".git/HEAD")'`),
  ],
  "branch-in-other-worktree": [running("git switch main"), running("git branch -d main")],
  "branch-name-taken": [after({ steps: 'git -C "$MAIN" branch fix' }, "git switch -c fix")],
  "worktree-folder-gone": [
    after({ steps: "git worktree add -q ../old; rm -r ../old" }, "git worktree add -b new ../old"),
  ],
  "worktree-link-broken": [after({ steps: 'mv "$MAIN" "$MAIN-moved"' }, "git status")],
  "worktree-has-changes": [
    after(
      { steps: "git worktree add -q ../other; echo two > ../other/notes.txt" },
      "git worktree remove ../other",
    ),
  ],
  "working-folder-removed": ["git status", "node -e 'process.cwd()'"].map((command) =>
    after({ steps: "git worktree add -q ../other" }, `cd ../other && git worktree remove . && ${command}`),
  ),
  "git-index-locked": [duringCommit("pre-commit", "git add notes.txt")],
  "git-ref-locked": [duringCommit("reference-transaction", "git update-ref refs/heads/mine main")],
  // git holds this lock too briefly to be caught at it, so the test takes it as git does.
  "git-config-locked": [
    after({ steps: ': > "$MAIN/.git/config.lock"' }, "git config branch.mine.remote origin"),
  ],
  "branch-without-upstream": ["git push", "git pull"].map((command) =>
    after({ steps: WITH_REMOTE }, command),
  ),
  "branch-behind-remote": ["git push", "git pull", "git pull --ff-only"].map((command) =>
    after({ steps: OVERTAKEN }, command),
  ),
  "head-detached": [after({ steps: `${WITH_REMOTE}; git switch -q --detach` }, "git push")],
  "uncommitted-changes-in-the-way": ["git merge main", "git rebase main"].map((command) =>
    after({ steps: `${bothChange("notes.txt")}; echo three > notes.txt` }, command),
  ),
  "merge-conflict": [after({ steps: bothChange("notes.txt") }, "git merge main")],
  "lock-file-conflict": [after({ steps: bothChange("package-lock.json") }, "git rebase main")],
  "merge-unfinished": [
    after({ steps: inConflict("notes.txt") }, "git commit -m two"),
    after({ steps: `${bothChange("notes.txt")}; git rebase main || true` }, "git rebase main"),
  ],
  "conflict-markers-left": [
    after({ steps: inConflict("app.js") }, "node app.js"),
    after({ steps: inConflict("app.cc") }, "g++ -fsyntax-only app.cc"),
  ],
};
