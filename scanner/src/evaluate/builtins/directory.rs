//! `cd` and `pwd`.
//!
//! After `cd` to a directory that is not there, both outcomes are followed, and that directory is taken to be empty.

use std::rc::Rc;

use super::flags::Flags;
use super::stack;
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::Outcome;
use crate::evaluate::io::elsewhere::is_abroad;
use crate::path;
use crate::process::{Follow, Kind};
use crate::syntax::Dialect;
use crate::text::{FRESH, Text, is_open};

pub fn cd(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    if let Some(outcome) = stack::before_cd(shell, arguments) {
        return outcome;
    }
    let flags = Flags::parse(arguments, "");
    // zsh goes by `-P` wherever it stands, and the others by the last.
    let heeded = if shell.scope.dialect == Dialect::Zsh && flags.has('P') { "P" } else { "LP" };
    let physical = flags.given.iter().rfind(|(letter, _)| heeded.contains(*letter)).map(|(letter, _)| *letter == 'P');
    change_by_operands(shell, flags.operands, physical)
}

fn change_by_operands(shell: &mut Shell<'_>, operands: &[Text], physical: Option<bool>) -> Outcome {
    let target = match operands {
        [] => shell.variable("HOME"),
        [dash] if &**dash == "-" => shell.variable("OLDPWD"),
        [target] => Some(target.clone()),
        // zsh and ksh replace one part of the current path with another.
        [old, new] if shell.scope.dialect != Dialect::Bash => {
            Some(new.with(shell.directory().replacen(&**old, new, 1)))
        }
        [target, ..] => {
            let mut outcome = shell.decided(Some(false));
            outcome.join(change_to(shell, target, physical));
            return outcome;
        }
    };
    match target {
        Some(target) => change_to(shell, &target, physical),
        None => shell.may_fail(),
    }
}

/// Where no option says whether links are followed first, the shell's own setting does.
pub fn change_to(shell: &mut Shell<'_>, target: &Text, physical: Option<bool>) -> Outcome {
    let also_physical = (physical.is_none() && shell.state.options.physical).then(|| shell.state.clone());
    let mut outcome = change_directory(shell, target, physical == Some(true));
    outcome.join(shell.from(also_physical, |shell| change_directory(shell, target, true)));
    outcome
}

fn search_path(shell: &mut Shell<'_>) -> Option<Text> {
    let tied = if shell.scope.dialect == Dialect::Zsh { shell.value("cdpath").texts() } else { Vec::new() };
    if tied.is_empty() { shell.variable("CDPATH") } else { Some(Text::join(&tied, ":")) }
}

fn change_directory(shell: &mut Shell<'_>, target: &Text, physical: bool) -> Outcome {
    // The directory is chosen first, so that a failure here says nothing of the others that the shell may be in.
    let current = shell.directory();
    let before = shell.state.clone();
    let searched = search_path(shell).filter(|_| !matches!(target.split('/').next(), Some("" | "." | "..")));
    let mut candidates =
        searched.iter().flat_map(|list| list.split(':')).map(|directory| path::join(directory, target));
    let mut target = candidates.find(|candidate| shell.is_directory(candidate)).unwrap_or_else(|| target.value.clone());
    if shell.state.options.cdable_vars && !shell.is_directory(&target) {
        target = shell.variable(&target).map_or(target, |named| named.value);
    }
    let real = shell.resolve(&target, Follow::All);
    let logical = path::tidy(&path::from(&current, &target));
    let by_name = !physical && !is_open(&target) && !is_open(&current) && !logical.starts_with("/proc/");
    let destination =
        if by_name && (shell.is_directory(&logical) || !shell.is_directory(&real)) { logical } else { real.into() };
    let real = shell.resolve(&destination, Follow::All);
    let is_there = match shell.kind(&real) {
        Some(kind) => kind == Kind::Directory && shell.state.files.is_sure(&real),
        None => path::base_name(&real).contains(FRESH) || is_abroad(&real),
    };
    let works = is_there && !shell.may_be_denied(&real);
    let certain = works || shell.state.options.errexit && !shell.scope.tested;
    if certain && !works {
        shell.may_exit();
    }
    shell.assign_scalar("OLDPWD", current);
    shell.state.variables.remove("PWD");
    shell.state.directories = Rc::new(vec![Text::new(destination)]);
    Outcome { failure: (!certain).then_some(before), ..shell.succeeds() }
}

pub fn pwd(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let physical = Flags::parse(arguments, "").has('P') || arguments[0].contains('/');
    let directory = if physical { shell.resolve(".", Follow::All).into() } else { shell.directory().value };
    shell.print(&Text::new(directory + "\n"));
    shell.may_fail()
}
