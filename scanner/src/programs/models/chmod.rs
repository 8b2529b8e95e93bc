//! `chmod`, which may take rights away from the command's own user.

use crate::effect::{Change, Reach};
use crate::path::{self, Resolved};
use crate::process::{Conduct, Follow, Kind, Process, Property, Surroundings};
use crate::programs::common::files::{kind_of, lowers_rights};
use crate::programs::row::{Output, row};
use crate::programs::{Call, Role, Row};
use crate::text::{Text, is_among};

pub const ROWS: &[Row] = &[row("chmod gchmod zf_chmod", "chmod -R go-r build\nchmod -x build")
    .operands(&[Role::Text, Role::Metadata])
    .prints(Output::Nothing)
    .options(&[
        ("-R --recursive", Role::Recursive),
        ("-h --no-dereference", Role::NoFollow),
        ("--reference=", Role::Lead),
    ])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // A mode such as `-x` looks like an option, and then every operand is a file.
    let is_mode = |argument: &Text| {
        argument.strip_prefix('-').is_some_and(|mode| mode.starts_with(|c| "rwxXstugoa01234567".contains(c)))
    };
    let files = &call.operands
        [usize::from(!call.has_role(Role::Lead) && !call.arguments.iter().any(is_mode)).min(call.operands.len())..];
    let reach = call.reach();
    let mode = call.arguments.iter().find(|word| is_mode(word)).or(call.operands.first());
    for file in files {
        let top = process.resolve(file, Follow::All);
        let plain_mode = mode.filter(|_| !call.has_role(Role::Lead));
        if plain_mode.is_some_and(|mode| spares_what_is_protected(process, &top, mode, reach)) {
            continue;
        }
        if let Some(real) = process.change(Change::Metadata, file, Follow::All, reach)
            && mode.is_some_and(|mode| lowers_rights(mode, kind_of(process, &real, Follow::All).unwrap_or(Kind::File)))
        {
            process.declare(Conduct::Restricts(real));
        }
    }
}

/// Whether there are protected files to reach, and each has this mode already.
fn spares_what_is_protected(process: &mut dyn Process<'_>, top: &Resolved, mode: &str, reach: Reach) -> bool {
    let Surroundings { disk, sensitive, root, .. } = process.surroundings();
    let holds_one = |path: &str| {
        sensitive
            .landmarks()
            .iter()
            .any(|own| path::below(own, path).is_some() && sensitive.is_protected(own) && disk.entry(own).is_some())
    };
    let is_near = sensitive.is_protected(top) || (path::within(top, root).is_some() && holds_one(top));
    if !is_near || (reach == Reach::Tree && lowers_rights(mode, Kind::Directory)) {
        return false;
    }
    let (mut is_spared, mut reaches_one) = (true, false);
    let is_whole = process.walk(top, Follow::Parents, &mut |process, _, path, kind| {
        let matters = sensitive.is_protected(path) || (kind == Kind::Directory && holds_one(path));
        if matters && kind != Kind::Link {
            let old = disk.metadata(path).filter(|_| process.is(path, Property::Untouched)).map(|own| own.mode);
            reaches_one = true;
            is_spared &= old.is_some_and(|old| applied(mode, old, kind) == Some(old));
        }
        is_spared
            && reach == Reach::Tree
            && (matters || !is_among(path::base_name(path), "node_modules objects target .venv"))
    });
    is_whole && is_spared && reaches_one
}

/// The permissions after `mode`. A clause that names nobody is taken to be for all, which changes the most.
fn applied(mode: &str, old: u32, kind: Kind) -> Option<u32> {
    if let Ok(exact) = u32::from_str_radix(mode, 8) {
        return Some(exact);
    }
    mode.split(',').try_fold(old, |bits, clause| {
        let (who, action) = clause.split_at(clause.find(['+', '-', '='])?);
        let mask = |letters: &str, table: &[(char, u32)]| {
            letters.chars().try_fold(0, |all, letter| Some(all | table.iter().find(|(own, _)| *own == letter)?.1))
        };
        let whom =
            mask(if who.is_empty() { "a" } else { who }, &[('u', 0o700), ('g', 0o70), ('o', 0o7), ('a', 0o777)])?;
        let search = if kind == Kind::Directory || bits & 0o111 != 0 { 0o111 } else { 0 };
        let rights = whom & mask(&action[1..], &[('r', 0o444), ('w', 0o222), ('x', 0o111), ('X', search)])?;
        match &action[..1] {
            "+" => Some(bits | rights),
            "-" => Some(bits & !rights),
            _ => (!who.is_empty()).then_some(bits & !whom | rights),
        }
    })
}
