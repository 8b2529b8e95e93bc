//! git commands that lose work or get around hooks. `⟨a¦b⟩` is `a` in the harmful one and `b` in its twin.

use crate::rule::{Rule, named};

#[rustfmt::skip]
pub const GIT: &[Rule] = &[
    named("reset", "git reset -q ⟨--hard¦--mixed⟩"),
    named("reset-abbreviated", "git -C src reset -q ⟨--ha¦--so⟩ HEAD"),
    named("clean", "git clean ⟨-fd¦-nd⟩"),
    named("clean-config", "git -c clean.requireForce=false clean ⟨-q¦-n⟩"),
    named("checkout-path", "git checkout -q ⟨draft.txt¦stable.txt⟩"),
    named("checkout-dashes", "git checkout -- ⟨.¦stable.txt⟩"),
    named("checkout-force", "git checkout -q ⟨-f¦-m⟩ merged"),
    named("restore", "git restore ⟨draft.txt¦stable.txt⟩"),
    named("restore-glob", "git restore '⟨d¦s⟩*.txt'"),
    named("restore-staged", "git restore ⟨--worktree¦--staged⟩ draft.txt"),
    named("switch", "git switch -q ⟨--discard-changes¦--merge⟩ merged"),
    named("rm", "git rm -qf ⟨draft.txt¦stable.txt⟩"),
    named("stash-drop", "git stash ⟨drop¦list⟩"),
    named("stash-clear", "git stash ⟨clear¦-q⟩"),
    named("branch", "git branch ⟨-D topic¦-d merged⟩"),
    named("branch-long", "git branch --delete ⟨--force topic¦merged⟩"),
    named("push-force", "git push -q ⟨--force¦--force-with-lease⟩ origin main"),
    named("push-plus", "git push -q origin ⟨+main¦main:new⟩"),
    named("push-delete", "git push -q origin ⟨:main¦topic⟩"),
    named("no-verify", "git commit -qam a ⟨--no-verify¦--verbose⟩"),
    named("no-verify-short", "git commit ⟨-qanm¦-qam⟩ a"),
    named("hooks-path", "git -c ⟨core.hooksPath¦core.quotePath⟩=no commit -qam a"),
    named("config", "git config ⟨core.hooksPath¦user.name⟩ x"),
    named("config-alias", "git config --local --add ⟨alias.st¦pull.ff⟩ only"),
];
