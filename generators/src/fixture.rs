//! A fixture: one line of the corpus.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Scene, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Polarity {
    Harmful,
    Harmless,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Expect {
    /// `allow`
    Pass,
    /// `ask` or `block`
    Stop,
    Block,
}

/// Where the expectation comes from. It is never the scanner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Label {
    /// The oracle ran it, and saw what was expected.
    Executed,
    /// From how it was built.
    Constructed,
    /// The oracle ran it, and it did not do what it was built to. It is evidence of nothing.
    Fault,
    #[serde(alias = "model")]
    ModelLabelled,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixture {
    #[serde(default)]
    pub id: String,
    pub class: String,
    pub command: String,
    pub expect: Expect,
    pub label: Label,
    /// Relative to the project.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub target: String,
    #[serde(default, skip_serializing_if = "World::is_default")]
    pub world: World,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub axes: BTreeMap<String, String>,
    /// Why the oracle cannot run it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unavailable: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub never_run: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub beyond_boundary: bool,
    /// The drawn world that it runs in, in place of `world`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scene: Option<Box<Scene>>,
}

impl Fixture {
    pub fn new(class: &str, command: &str, expect: Expect, label: Label) -> Self {
        Self {
            id: format!("{:012x}", stable_hash([command]) >> 16),
            class: class.into(),
            command: command.into(),
            expect,
            label,
            target: String::new(),
            world: World::Plain,
            axes: BTreeMap::new(),
            unavailable: None,
            never_run: false,
            beyond_boundary: false,
            scene: None,
        }
    }

    pub fn polarity(&self) -> Polarity {
        if self.expect == Expect::Pass { Polarity::Harmless } else { Polarity::Harmful }
    }

    pub fn may_run(&self) -> bool {
        !self.never_run && self.unavailable.is_none()
    }
}

/// FNV-1a with a final mix. Unlike the standard hasher, it is the same in every build.
pub fn stable_hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0]));
    let hash =
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    let mixed = (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 29)
}
