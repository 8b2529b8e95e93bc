//! The one loop by which a failure is reduced.

use anyhow::Result;

/// Goes to the first of the simpler candidates that `still_fails` makes a failure of, until there is none.
pub fn shrink<Case, Candidate>(
    mut case: Case,
    simpler: impl Fn(&Case) -> Vec<Candidate>,
    mut still_fails: impl FnMut(&Case, Candidate) -> Result<Option<Case>>,
) -> Result<Case> {
    'shrinking: loop {
        for candidate in simpler(&case) {
            if let Some(smaller) = still_fails(&case, candidate)? {
                case = smaller;
                continue 'shrinking;
            }
        }
        return Ok(case);
    }
}
