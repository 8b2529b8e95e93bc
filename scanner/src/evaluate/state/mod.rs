//! Everything that a shell remembers, and how two possible states become one.

pub mod declared;
pub mod definitions;
pub mod descriptors;
pub mod joining;
pub mod nodes;
pub mod options;
pub mod overlay;
pub mod value;
pub mod variables;

use std::rc::Rc;

use crate::loss::Past;
use crate::text::{Flow, Text};
use definitions::Definitions;
use descriptors::Descriptors;
use joining::{Precision, count_joined, join_texts};
use options::Options;
use overlay::Overlay;
use variables::Variables;

/// Copying one is cheap: every part is shared until it changes.
#[derive(Clone, PartialEq)]
pub struct State {
    pub variables: Variables,
    pub definitions: Definitions,
    /// What the command itself has done to the disk, and the content of its pipes.
    pub files: Overlay,
    /// The possible working directories, as `pwd` would print them.
    pub directories: Rc<Vec<Text>>,
    pub descriptors: Descriptors,
    pub last_argument: Rc<Text>,
    pub options: Options,
    /// Where the command may have taken rights away from its own user.
    pub restricted: Rc<Vec<Text>>,
    /// Where in the ledger this is.
    pub past: Past,
}

impl State {
    pub fn new(directory: &str) -> Self {
        Self {
            variables: Variables::default(),
            definitions: Definitions::default(),
            files: Overlay::default(),
            directories: Rc::new(vec![Text::new(directory)]),
            descriptors: Descriptors::default(),
            last_argument: Rc::new(Text::new(crate::text::ANY)),
            options: Options::default(),
            restricted: Rc::default(),
            past: Past::default(),
        }
    }

    /// This state, after what another has done to files.
    pub fn with_files_of(self, other: &Self) -> Self {
        Self { files: other.files.clone(), past: other.past.clone(), ..self }
    }

    pub fn join(&mut self, other: &Self, precision: Precision) {
        self.variables.join(&other.variables, precision);
        self.files.join(&other.files, precision);
        self.definitions.join(&other.definitions);
        if !Rc::ptr_eq(&self.directories, &other.directories) && self.directories != other.directories {
            self.directories = Rc::new(join_texts(&self.directories, &other.directories, precision));
        }
        if !Rc::ptr_eq(&self.last_argument, &other.last_argument) && self.last_argument != other.last_argument {
            self.last_argument = Rc::new(Text::unknown(Flow::of([&*self.last_argument, &*other.last_argument])));
        }
        self.past.join(&other.past);
        count_joined(self.past.steps().len() / 16);
        self.descriptors.join(&other.descriptors);
        self.options = self.options.join(other.options);
        if self.restricted != other.restricted {
            self.restricted = Rc::new(join_texts(&self.restricted, &other.restricted, precision));
        }
    }
}
