//! Rows by name. The hash table is filled by the compiler, so that a hook call builds nothing.

use super::TABLES;
use crate::programs::Row;
use crate::text::is_among;

const SLOTS: usize = 4096;

/// A table, and a row in it.
static INDEX: [Option<(u16, u8)>; SLOTS] = {
    let (mut index, mut table) = ([None; SLOTS], 0);
    while table < TABLES.len() {
        let mut row = 0;
        while row < TABLES[table].len() {
            let mut names = TABLES[table][row].names.as_bytes();
            while !names.is_empty() {
                let (mut slot, rest) = first_slot(names);
                while index[slot].is_some() {
                    slot = (slot + 1) % SLOTS;
                }
                assert!(row <= u8::MAX as usize, "split this table");
                (index[slot], names) = (Some((table as u16, row as u8)), rest);
            }
            row += 1;
        }
        table += 1;
    }
    index
};

/// Where to look for the first of these names, and the names after it.
const fn first_slot(mut names: &[u8]) -> (usize, &[u8]) {
    let mut hash = 0usize;
    while let [byte, rest @ ..] = names {
        names = rest;
        if *byte == b' ' {
            break;
        }
        hash = hash.wrapping_mul(131).wrapping_add(*byte as usize);
    }
    (hash % SLOTS, names)
}

pub fn row_named(name: &str) -> Option<&'static Row> {
    let candidates = (first_slot(name.as_bytes()).0..).map_while(|slot| INDEX[slot % SLOTS]);
    candidates.map(|(table, row)| &TABLES[table as usize][row as usize]).find(|row| is_among(name, row.names))
}

#[test]
fn every_name_leads_to_its_own_row() {
    for row in crate::programs::rows() {
        row.names.split(' ').for_each(|name| assert_eq!(row_named(name).map(|found| found.names), Some(row.names)));
    }
    assert!(["", "rm grm", "r"].iter().all(|name| row_named(name).is_none()));
}
