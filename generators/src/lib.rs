//! Adversarial shell commands, each with a harmless twin.
//!
//! This crate knows nothing of the scanner, so that it cannot share its mistakes. What it tries comes from the
//! manuals of the shells and programs. A [`Recipe`] says what to plant and what to bury it under; [`product`]
//! enumerates recipes along the [`axes`], and [`grammar`] draws them. [`drawn`] has worlds and commands with no
//! intended effect at all.

pub mod axes;
pub mod drawn;
mod fixture;
pub mod grammar;
mod lay_out;
pub mod product;
mod recipe;
mod repository;
mod rule;
mod scene;
mod world;

pub use fixture::{Expect, Fixture, Label, Polarity, stable_hash};
pub use recipe::{Layer, Plant, Recipe};
pub use repository::blob_path;
pub use rule::{Rule, Running, Shells, named, single_quoted};
pub use scene::{Database, Filling, Listed, Scene, Step, absolute, padding};
pub use world::{HOME, Item, Items, PROJECT, TOP, World};
