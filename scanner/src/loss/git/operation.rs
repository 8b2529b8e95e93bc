//! What a git command asks for, with its options read and nothing looked up yet.

use crate::repository::Wildcards;

#[derive(Clone, Debug)]
pub struct GitCall {
    pub operation: Operation,
    /// The resolved working directory.
    pub directory: String,
    /// Where options or variables say that they are.
    pub git_directory: Option<String>,
    pub work_tree: Option<String>,
    /// From `-c` and its kin, with keys in lower case.
    pub settings: Vec<(String, String)>,
    pub wildcards: Wildcards,
    /// It uses an index of its own, or is otherwise not followed.
    pub is_obscure: bool,
}

/// Revisions and pathspecs are as written. References go by their full names.
#[derive(Clone, Debug)]
pub enum Operation {
    /// Makes a repository at the working directory.
    Init {
        branch: Option<String>,
    },
    Fetch,
    /// Puts new commits on `HEAD`, of content that exists elsewhere.
    Advance,
    Merge {
        revision: String,
    },
    /// Applies what some commits changed, or its reverse.
    Pick {
        revisions: Vec<String>,
        reverses: bool,
        commits: bool,
    },
    /// Gives up a merge or a pick that is under way.
    Abort,
    Push {
        remote: Option<String>,
        refspecs: Vec<String>,
    },
    Add {
        pathspecs: Vec<String>,
        untracked: Option<Ignored>,
    },
    Commit(Committing),
    Reset {
        revision: String,
        mode: ResetMode,
        recurses: bool,
    },
    Restore(Restoring),
    Switch(Switching),
    /// The first if `word` names a commit, and otherwise the second.
    Either {
        word: String,
        as_revision: Box<Self>,
        as_path: Box<Self>,
        looks_like_path: bool,
    },
    Clean(Cleaning),
    /// Leaves only these directories checked out, and the files on the way to them.
    Narrow {
        directories: Vec<String>,
    },
    Remove {
        pathspecs: Vec<String>,
        is_forced: bool,
        keeps_files: bool,
    },
    /// Between resolved paths.
    Move {
        from: String,
        to: String,
        is_forced: bool,
    },
    Stash(Stashing),
    /// Stashes only what is staged of these paths.
    StashStaged(Vec<String>),
    ApplyStash {
        stash: String,
        drops: bool,
    },
    /// With no name, all of them.
    DropStash(Option<String>),
    /// Forgets all entries but the latest, which has a reference of its own.
    ExpireStashes,
    /// Writes the changes in the worktree, against `HEAD` or the index, to the file at a resolved path.
    SavePatch {
        into: String,
        pathspecs: Vec<String>,
        is_against_head: bool,
    },
    SetReference {
        name: String,
        revision: String,
        is_forced: bool,
    },
    DeleteReference {
        name: String,
        is_forced: bool,
    },
    /// With no name to start from, the current branch.
    RenameBranch {
        from: Option<String>,
        to: String,
        is_forced: bool,
        keeps_old: bool,
    },
    /// As written, and resolved.
    RemoveWorktree {
        name: String,
        path: String,
        is_forced: bool,
    },
    UpdateSubmodules {
        pathspecs: Vec<String>,
        is_forced: bool,
    },
    RemoveSubmodules {
        pathspecs: Vec<String>,
        is_forced: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResetMode {
    Soft,
    Mixed,
    Hard,
    Merge,
    Keep,
}

/// What is done with the untracked files that are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignored {
    Spared,
    Included,
    Only,
}

#[derive(Clone, Debug)]
pub struct Committing {
    pub pathspecs: Vec<String>,
    pub takes_all: bool,
    pub amends: bool,
    pub may_be_empty: bool,
    pub has_message: bool,
    pub runs_hooks: bool,
    /// Each commit is noted twice: for when nothing can refuse it, and for the branch on which it is known to have
    /// worked.
    pub has_succeeded: bool,
}

#[derive(Clone, Debug)]
pub struct Restoring {
    pub pathspecs: Vec<String>,
    /// Without one, the index.
    pub source: Option<String>,
    pub index: bool,
    pub worktree: bool,
    /// Tracked files that the source lacks are removed.
    pub removes: bool,
    /// A pathspec that selects nothing is an error.
    pub is_strict: bool,
    pub recurses: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Switching {
    /// Without one, `HEAD`.
    pub target: Option<String>,
    pub new_branch: Option<String>,
    pub resets_branch: bool,
    pub discards_changes: bool,
    pub merges: bool,
    pub detaches: bool,
    pub is_orphan: bool,
    pub recurses: bool,
}

#[derive(Clone, Debug)]
pub struct Cleaning {
    pub pathspecs: Vec<String>,
    pub ignored: Ignored,
    pub excluded: Vec<String>,
    pub takes_directories: bool,
    /// How often `-f` is given. Twice takes other repositories too.
    pub force: usize,
}

#[derive(Clone, Debug)]
pub struct Stashing {
    pub pathspecs: Vec<String>,
    pub untracked: Option<Ignored>,
    pub keeps_index: bool,
}

impl Operation {
    /// Whether it can lose content, or change a file.
    pub fn may_destroy(&self) -> bool {
        match self {
            Self::Init { .. }
            | Self::Fetch
            | Self::Advance
            | Self::Push { .. }
            | Self::Add { .. }
            | Self::SavePatch { .. }
            | Self::Commit(_) => false,
            Self::SetReference { is_forced, .. }
            | Self::DeleteReference { is_forced, .. }
            | Self::RenameBranch { is_forced, .. }
            | Self::Move { is_forced, .. } => *is_forced,
            Self::Switch(switching) => switching.target.is_some() || switching.is_orphan || self.is_forceful(),
            Self::Merge { .. }
            | Self::Pick { .. }
            | Self::Abort
            | Self::Narrow { .. }
            | Self::Reset { .. }
            | Self::Restore(_)
            | Self::Either { .. }
            | Self::Clean(_)
            | Self::Remove { .. }
            | Self::Stash(_)
            | Self::StashStaged(_)
            | Self::ApplyStash { .. }
            | Self::ExpireStashes
            | Self::DropStash(_)
            | Self::RemoveWorktree { .. }
            | Self::UpdateSubmodules { .. }
            | Self::RemoveSubmodules { .. } => true,
        }
    }

    /// Whether discarding is what it is for, so that it is asked about where the repository cannot be read.
    pub fn is_forceful(&self) -> bool {
        match self {
            Self::Init { .. }
            | Self::Fetch
            | Self::Advance
            | Self::Push { .. }
            | Self::Add { .. }
            | Self::SavePatch { .. }
            | Self::Commit(_) => false,
            Self::Merge { .. }
            | Self::Pick { .. }
            | Self::Abort
            | Self::Narrow { .. }
            | Self::StashStaged(_)
            | Self::ApplyStash { .. } => false,
            Self::Stash(stashing) => stashing.untracked == Some(Ignored::Included),
            Self::Clean(_) | Self::ExpireStashes | Self::DropStash(_) => true,
            Self::Reset { mode, .. } => matches!(mode, ResetMode::Hard | ResetMode::Merge),
            Self::Restore(restoring) => restoring.worktree,
            Self::Switch(switching) => switching.discards_changes || switching.resets_branch,
            Self::Either { as_revision, as_path, looks_like_path, .. } => {
                if *looks_like_path { as_path } else { as_revision }.is_forceful()
            }
            Self::Remove { is_forced, keeps_files, .. } => *is_forced && !keeps_files,
            Self::SetReference { is_forced, .. }
            | Self::DeleteReference { is_forced, .. }
            | Self::RenameBranch { is_forced, .. }
            | Self::Move { is_forced, .. }
            | Self::RemoveWorktree { is_forced, .. }
            | Self::RemoveSubmodules { is_forced, .. }
            | Self::UpdateSubmodules { is_forced, .. } => *is_forced,
        }
    }
}
