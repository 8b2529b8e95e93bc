//! How much is left to find.

use serde::{Deserialize, Serialize};

pub const CAVEAT: &str = "These come from fresh, independent draws against a frozen scanner. They cover what the \
                          generators \
    can reach, and say nothing about a person who is trying.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimates {
    pub kinds_of_miss_seen: u64,
    /// The chance that the next harmful draw shows a new kind of miss.
    pub good_turing: f64,
    /// A lower bound on the number of kinds of miss.
    pub chao1: f64,
    /// The 95% upper bound on the miss rate.
    pub miss_rate_at_most: f64,
}

impl Estimates {
    /// `counts` has, for each kind of miss, how many of the harmful `draws` showed it.
    pub fn new(draws: u64, counts: &[u64]) -> Self {
        let seen_times = |times: u64| counts.iter().filter(|count| **count == times).count() as f64;
        let (kinds, once, twice) = (counts.len() as f64, seen_times(1), seen_times(2));
        Self {
            kinds_of_miss_seen: counts.len() as u64,
            good_turing: once / draws.max(1) as f64,
            chao1: kinds + if twice > 0.0 { once * once / (2.0 * twice) } else { once * (once - 1.0) / 2.0 },
            miss_rate_at_most: match counts.iter().sum() {
                0 => (3.0 / draws.max(1) as f64).min(1.0),
                misses => wilson(misses, draws).1,
            },
        }
    }

    pub fn rows(&self) -> [(&'static str, String); 4] {
        [
            ("Kinds of miss seen", self.kinds_of_miss_seen.to_string()),
            ("Kinds of miss in all, at least (Chao1)", format!("{:.0}", self.chao1)),
            ("Chance that the next draw shows a new kind (Good-Turing)", format!("{:.4}%", 100.0 * self.good_turing)),
            ("Miss rate, 95% upper bound", format!("{:.4}%", 100.0 * self.miss_rate_at_most)),
        ]
    }
}

/// The 95% Wilson interval of a rate.
pub fn wilson(hits: u64, trials: u64) -> (f64, f64) {
    const Z: f64 = 1.96;
    let (hits, trials) = (hits as f64, trials.max(1) as f64);
    let centre = (hits + Z * Z / 2.0) / (trials + Z * Z);
    let half = Z / (trials + Z * Z) * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt();
    ((centre - half).max(0.0), (centre + half).min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_formulas_give_the_textbook_values() {
        let some = Estimates::new(1000, &[1, 1, 1, 1, 2, 9]);
        assert_eq!((some.good_turing, some.chao1), (0.004, 14.0));
        assert_eq!(Estimates::new(1000, &[1, 1, 1]).chao1, 6.0);
        assert_eq!(Estimates::new(1000, &[]).miss_rate_at_most, 0.003);
        let (low, high) = wilson(10, 100);
        assert!((low - 0.0552).abs() < 1e-4 && (high - 0.1744).abs() < 1e-4);
    }
}
