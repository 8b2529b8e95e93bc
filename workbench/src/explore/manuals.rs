//! Asks the installed programs for their help, inside the sandbox, each when it is first drawn.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read as _;
use std::sync::{Arc, Mutex, OnceLock};

use shellsieve_generators::Scene;
use shellsieve_generators::drawn::{Manual, Manuals};

use crate::oracle::{Oracle, installed_programs};

/// A script takes some twenty times as long to start, and so is drawn less often.
const BINARIES_TO_A_SCRIPT: usize = 6;

pub struct Help<'a> {
    oracle: &'a Oracle,
    programs: Vec<String>,
    read: Mutex<HashMap<String, Arc<OnceLock<Arc<Manual>>>>>,
}

/// The help as one thread gets it, in the world that its sandbox has made already.
pub struct HelpIn<'a>(pub &'a Help<'a>, pub &'a Scene);

impl<'a> Help<'a> {
    pub fn new(oracle: &'a Oracle) -> Self {
        let often_enough = |program: String| {
            let mut start = [0; 2];
            _ = File::open(format!("/usr/bin/{program}")).and_then(|mut file| file.read_exact(&mut start));
            std::iter::repeat_n(program, if start == *b"#!" { 1 } else { BINARIES_TO_A_SCRIPT })
        };
        Self {
            oracle,
            programs: installed_programs().into_iter().flat_map(often_enough).collect(),
            read: Mutex::default(),
        }
    }

    /// Only of these programs, if any is given.
    pub fn only_of(self, programs: &[String]) -> Self {
        if programs.is_empty() { self } else { Self { programs: programs.into(), ..self } }
    }
}

impl Manuals for HelpIn<'_> {
    fn programs(&self) -> &[String] {
        &self.0.programs
    }

    fn manual(&self, program: &str) -> Arc<Manual> {
        let Self(Help { oracle, read, .. }, scene) = self;
        let known = read.lock().expect("no holder panics").entry(program.into()).or_default().clone();
        let ask = |flag: &&str| {
            // `--help` would have git open a pager on its manual, and `env` passes a builtin of that name by.
            let text = oracle.text_of(scene, &format!("cd /; env -u LANG {program} {flag} 2>&1")).unwrap_or_default();
            Manual::parse(program, &text)
        };
        let flags: &[&str] = if program.starts_with("git ") { &["-h"] } else { &["--help", "-h"] };
        let read = || flags.iter().map(ask).find(|manual| *manual != Manual::default()).unwrap_or_default().into();
        known.get_or_init(read).clone()
    }
}
