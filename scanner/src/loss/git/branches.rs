//! Commands that only make, move or delete references.

use super::{Run, refuse_if};
use crate::loss::checkout::{BRANCHES, REMOTES};
use crate::loss::{Followed, Stop};
use crate::repository::{Head, Unreadable};
use crate::text::{ANY, could_be, is_hole, is_known};

impl Run<'_, '_> {
    fn is_current(&self, name: &str) -> bool {
        matches!(&self.checkout.head, Head::Branch(current) if current == name)
    }

    /// The references that a name with holes may be.
    fn meant_by(&self, name: &str) -> Vec<String> {
        if is_known(name) {
            return vec![name.into()];
        }
        // A name that git itself prints is a fresh one to the evaluator.
        let shape = name.replace(is_hole, &ANY.to_string());
        self.checkout.references.keys().filter(|own| could_be(&shape, own)).map(|own| own.to_string()).collect()
    }

    pub(super) fn set_reference(&mut self, name: &str, revision: &str, is_forced: bool) -> Followed {
        let commit = self.resolve(revision)?;
        if name == "HEAD" {
            self.checkout.move_head(commit);
            return Ok(());
        }
        refuse_if(!is_forced && self.reference(name).is_some())?;
        let replaced = if is_forced { self.meant_by(name) } else { Vec::new() };
        self.checkout.references.extend(replaced.iter().map(String::as_str).chain([name]).map(|own| (own, commit)));
        Ok(())
    }

    pub(super) fn delete_reference(&mut self, name: &str, is_forced: bool) -> Followed {
        if name == "refs/stash" || (!is_known(name) && could_be(name, "refs/stash")) {
            self.checkout.stashes.clear();
        }
        // Such as `@{-1}`, the branch that was checked out before.
        if name.contains("@{") && is_forced {
            return Err(crate::repository::Unreadable::State.into());
        }
        let name = match (name, &self.checkout.head) {
            ("HEAD", Head::Branch(current)) => return self.forget(&current.clone()),
            _ => name,
        };
        for name in self.meant_by(name) {
            let Some(commit) = self.reference(&name).filter(|_| !self.is_current(&name)) else { continue };
            let upstream = name.strip_prefix(BRANCHES).and_then(|own| self.reference(&self.upstream(own)?));
            let merged_into: Vec<_> = upstream.or(self.checkout.head_commit()).into_iter().collect();
            if is_forced || self.checkout.only_from(&[commit], &merged_into)?.is_empty() {
                self.forget(&name)?;
            }
        }
        Ok(())
    }

    fn forget(&mut self, name: &str) -> Followed {
        self.checkout.references.remove(name).map(drop).ok_or(Stop::Refused)
    }

    pub(super) fn rename_branch(&mut self, from: Option<&str>, to: &str, is_forced: bool, keeps_old: bool) -> Followed {
        let from = [BRANCHES, from.or(self.branch()).ok_or(Stop::Refused)?].concat();
        let to = [BRANCHES, to].concat();
        if !is_known(&from) {
            return Err(Unreadable::State.into());
        }
        refuse_if(from == to || self.is_current(&to) || (self.reference(&from).is_none() && !self.is_current(&from)))?;
        if self.reference(&from).is_some() {
            self.set_reference(&to, &from, is_forced)?;
        }
        if !keeps_old {
            self.checkout.references.remove(from.as_str());
            if self.is_current(&from) {
                self.checkout.head = Head::Branch(to);
            }
        }
        Ok(())
    }

    /// What is pushed is kept by the remote-tracking branch.
    pub(super) fn push(&mut self, remote: Option<&str>, refspecs: &[String]) -> Followed {
        let current = ["HEAD".to_owned()];
        for refspec in if refspecs.is_empty() { &current } else { refspecs } {
            let refspec = refspec.trim_start_matches('+');
            let (source, target) = refspec.split_once(':').unwrap_or((refspec, refspec));
            let target =
                if target == "HEAD" { self.branch().unwrap_or(target) } else { target.trim_start_matches(BRANCHES) };
            let name = format!("{REMOTES}{}/{target}", remote.unwrap_or("origin"));
            match self.lookup(source) {
                _ if source.is_empty() => drop(self.checkout.references.remove(name.as_str())),
                Ok(Some(commit)) => drop(self.checkout.references.insert(name.into(), commit)),
                Ok(None) | Err(_) => {}
            }
        }
        Ok(())
    }

    pub(super) fn advance(&mut self) -> Followed {
        let files = self.checkout.head_files()?;
        let commit = self.checkout.commit(self.checkout.head_commit(), files);
        self.checkout.move_head(commit);
        Ok(())
    }
}
