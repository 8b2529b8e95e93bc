//! What a second core gains, beside the most that this host's second core gives at that moment.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::quartiles::Quartiles;
use super::time;

const TURNS: usize = 31;

pub const GAIN_COLUMNS: &str = "Gain | Gain of two processes";

/// Median times in seconds, and the ratios of each turn.
pub struct Scaling {
    pub one_thread: f64,
    pub two_threads: f64,
    pub gain: Quartiles,
    /// Two whole runs side by side share nothing, so what they lose is the host's doing.
    pub gain_of_processes: Quartiles,
}

impl Scaling {
    pub fn measure(command: impl Fn() -> Command, input: &Path) -> Result<Self> {
        let on = |threads| {
            let mut command = command();
            command.env("RAYON_NUM_THREADS", threads);
            command
        };
        let mut turns = Vec::new();
        for _ in 0..TURNS {
            let two = time(&mut [on("2")], input)?;
            let one = time(&mut [on("1")], input)?;
            let pair = time(&mut [on("1"), on("1")], input)?;
            turns.push([one, two, pair].map(|time| time.as_secs_f64()));
        }
        let over_turns = |figure: fn(&[f64; 3]) -> f64| Quartiles::of(turns.iter().map(figure).collect());
        Ok(Self {
            one_thread: over_turns(|[one, ..]| *one).median,
            two_threads: over_turns(|[_, two, _]| *two).median,
            gain: over_turns(|[one, two, _]| one / two),
            gain_of_processes: over_turns(|[one, _, pair]| 2.0 * one / pair),
        })
    }
}
