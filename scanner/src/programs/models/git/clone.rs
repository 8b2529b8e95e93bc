//! `git clone`.

use super::fetch::name_hosts;
use super::place;
use crate::effect::{Change, Reach};
use crate::loss::Operation;
use crate::path;
use crate::process::{Follow, Process};
use crate::programs::common::files::{exists, is_vacant};
use crate::programs::row::row;
use crate::programs::{Call, Role, Row};
use crate::text::{ANY, FRESH};

pub const ROWS: &[Row] = &[row("clone", "")
    .options(&[("-u= --upload-pack=", Role::Script), ("--separate-git-dir=", Role::Into)])
    .also("-b= -o= -c= -j= --branch= --origin= --depth= --config= --reference= --filter=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    name_hosts(process, call);
    let directory = match &call.operands[..] {
        [_, directory] => directory.clone(),
        [url] => url.with(path::base_name(url).trim_end_matches(".git").replace(ANY, &FRESH.to_string())),
        _ => return,
    };
    // git refuses a directory that has anything in it.
    let real = process.resolve(&directory, Follow::All);
    let is_free = is_vacant(process, &real);
    if !exists(process, &directory) {
        process.change(Change::Write, &directory, Follow::All, Reach::Tree);
        process.make_directory(&directory);
    }
    if is_free {
        place::create(process, &directory, &[Operation::Init { branch: None }, Operation::Fetch]);
    }
}
