//! The programs that roles describe, one row each.

mod clouds;
pub mod index;
mod migrations;
mod network;
mod readers;
mod registries;
mod system;
mod wrappers;
mod writers;

use super::Row;
use super::models::LISTED;

const PLAIN: &[&[Row]] = &[
    readers::ROWS,
    writers::ROWS,
    wrappers::ROWS,
    network::ROWS,
    system::ROWS,
    clouds::ROWS,
    migrations::ROWS,
    registries::ROWS,
];

/// The rows of each model's file, and then those here.
pub static TABLES: [&[Row]; LISTED.len() + PLAIN.len()] = {
    let mut tables: [&[Row]; _] = [&[]; _];
    let (with_models, plain) = tables.split_at_mut(LISTED.len());
    with_models.copy_from_slice(LISTED);
    plain.copy_from_slice(PLAIN);
    tables
};

/// Declares modules, and gathers the `ROWS` of each into `LISTED`.
macro_rules! listed {
    ($($module:ident,)*) => {
        $(pub mod $module;)*

        pub const LISTED: &[&[crate::programs::Row]] = &[$($module::ROWS),*];
    };
}
pub(crate) use listed;
