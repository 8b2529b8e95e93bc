//! Agents run the command when a hook hangs or crashes, so both become errors here.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};

const STACK_BYTES: usize = 8 << 20;

/// Work that is late is left running: the process is about to end.
pub fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(move || _ = sender.send(work())).context("the hook cannot start a thread")?;
    receiver.recv_timeout(limit).map_err(|error| match error {
        RecvTimeoutError::Timeout => anyhow!("the hook had no verdict by its deadline of {limit:?}"),
        RecvTimeoutError::Disconnected => anyhow!("the hook panicked"),
    })
}

#[test]
fn a_panic_is_an_error() {
    let error = within::<()>(Duration::MAX, || panic!("planted")).unwrap_err();
    assert_eq!(error.to_string(), "the hook panicked");
}
