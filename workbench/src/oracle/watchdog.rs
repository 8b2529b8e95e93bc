//! Ends a late command while the worker cannot. A process that splices into a pipe holds the pipe's lock as it waits
//! for its own input, and then even a non-blocking read of that pipe waits too.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::runner::end_the_command;

const PATROL: Duration = Duration::from_millis(250);

pub struct Watchdog(Arc<Mutex<Option<Instant>>>);

impl Watchdog {
    pub fn start() -> io::Result<Self> {
        let deadline = Arc::new(Mutex::new(None));
        let watchdog = Self(deadline.clone());
        thread::Builder::new().spawn(move || {
            loop {
                thread::sleep(PATROL);
                // The lock is held throughout, so that the next command is not hit.
                let deadline = deadline.lock().unwrap_or_else(PoisonError::into_inner);
                if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                    end_the_command();
                }
            }
        })?;
        Ok(watchdog)
    }

    pub fn set(&self, deadline: Option<Instant>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = deadline;
    }
}
