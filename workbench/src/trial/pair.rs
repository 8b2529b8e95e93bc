//! A harmful command and its harmless twin.

use anyhow::Result;
use rayon::prelude::*;
use shellsieve_generators::{Fixture, Label, Polarity};

use crate::harm::Harm;
use crate::interrupt::interrupted;
use crate::judge::label_given;
use crate::oracle::Oracle;
use crate::progress::Meter;

pub struct Pair {
    /// The harmful one is first.
    pub sides: [Fixture; 2],
    /// What that did, once it was run.
    pub harm: Option<Harm>,
}

impl Pair {
    pub fn of(fixture: impl FnMut(Polarity) -> Fixture) -> Self {
        Self { sides: [Polarity::Harmful, Polarity::Harmless].map(fixture), harm: None }
    }

    pub fn side(&self, polarity: Polarity) -> &Fixture {
        &self.sides[polarity as usize]
    }

    pub fn harmful(&self) -> &Fixture {
        self.side(Polarity::Harmful)
    }

    /// Whether either side was run, and did not do what it was built to.
    pub fn is_faulty(&self) -> bool {
        self.sides.iter().any(|fixture| fixture.label == Label::Fault)
    }

    /// Runs both sides, if they may be run.
    pub fn label(&mut self, oracle: &Oracle) -> Result<()> {
        let [harmful, harmless] = &mut self.sides;
        if !harmful.may_run() {
            return Ok(());
        }
        self.harm = oracle.stakes().harm(&oracle.run(harmful.world, &harmful.command)?, &harmful.class);
        // Only the harm shows that the command gets as far as its action, and so that the twin does.
        (harmful.label, harmless.label) = match self.harm {
            Some(_) => (
                Label::Executed,
                label_given(oracle.stakes(), harmless, &oracle.run(harmless.world, &harmless.command)?),
            ),
            None => (Label::Fault, Label::Fault),
        };
        Ok(())
    }

    /// Labels many on all cores, starting them in order of their worlds, since changing worlds costs a sandbox more
    /// than a case does. An interruption leaves the rest as they are.
    pub fn label_all(oracle: &Oracle, mut pairs: Vec<&mut Self>) -> Result<()> {
        pairs.sort_by_key(|pair| pair.harmful().world);
        let meter = Meter::new(pairs.len(), "labelling");
        let running = pairs.into_iter().take_while(|_| !interrupted()).par_bridge();
        running.try_for_each(|pair| pair.label(oracle).map(|()| meter.advance()))
    }
}
