//! Lets Ctrl-C, a scheduler's request to end, or a lost terminal stop a command at a point where its work can be kept.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread::sleep;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::error::{Error, Result};
use crate::io::Output;
use crate::message::tell;

/// A second signal ends the program at once, but not within this time of the first, because `timeout` sends its signal
/// twice.
const GRACE: Duration = Duration::from_secs(1);

/// The signal that has arrived, or 0. The first use of this installs the signal handlers.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
    let (arrived, exits_at_next_signal) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        // Where these fail, the signal ends the program as usual.
        let _ = flag::register_conditional_default(signal, Arc::clone(&exits_at_next_signal))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&arrived), signal as usize));
    }
    #[cfg(unix)]
    if !ignores_hangup() {
        let _ = flag::register_usize(libc::SIGHUP, Arc::clone(&arrived), libc::SIGHUP as usize);
    }
    std::thread::spawn(move || {
        while !has_arrived() {
            sleep(GRACE / 10);
        }
        sleep(GRACE);
        exits_at_next_signal.store(true, Ordering::Relaxed);
        tell("stopping; press Ctrl-C again to give up what is unfinished");
    });
    arrived
});

/// Whether the program was started with SIGHUP ignored, as `nohup` starts it.
#[cfg(unix)]
fn ignores_hangup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

pub(super) fn has_arrived() -> bool {
    SIGNAL.load(Ordering::Relaxed) != 0
}

pub(super) fn check() -> Result<()> {
    if has_arrived() { Err(Error::Interrupted) } else { Ok(()) }
}

/// Ends the program as the signal would have, so that a shell's loop around it ends too.
pub(super) fn exit_by_signal() {
    let _ = low_level::emulate_default_handler(SIGNAL.load(Ordering::Relaxed) as i32);
}

/// Keeps the output of work that has stopped early under a name of its own, and says where.
pub(super) fn keep_partial(output: Result<Output>) {
    match output.and_then(Output::finish_as_partial) {
        Ok(Some(path)) => tell(&format!("what was done is kept in {}", path.display())),
        Ok(None) => {}
        Err(error) => tell(&format!("error: {error}")),
    }
}
