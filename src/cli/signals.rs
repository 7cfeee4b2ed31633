//! Stopping in good order on Ctrl-C, SIGTERM or SIGHUP.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use crate::files;

/// The exit status of a command that was stopped.
pub(super) const STOPPED: u8 = 130;

static RECEIVED: AtomicU32 = AtomicU32::new(0);

/// Makes a signal set a flag, so that the command can stop and save. A third one quits at once.
pub(super) fn catch() -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = interrupted.clone();
    handle(move || {
        if RECEIVED.fetch_add(1, Ordering::SeqCst) >= 2 {
            files::quit(STOPPED.into());
        }
        flag.store(true, Ordering::SeqCst);
    });
    interrupted
}

/// Makes a signal quit at once, for a command that has nothing to save.
pub(super) fn quit_on_any() {
    handle(|| files::quit(STOPPED.into()));
}

/// Whether a signal has asked the command to stop.
pub(super) fn any_received() -> bool {
    RECEIVED.load(Ordering::SeqCst) > 0
}

/// If no handler can be set, a signal just ends the program, as it does any other.
fn handle(handler: impl Fn() + Clone + Send + 'static) {
    #[cfg(unix)]
    {
        // `nohup` has SIGHUP ignored so that the work goes on, and a handler would undo that.
        let wanted = [libc::SIGTERM, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
        if let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) {
            let handler = handler.clone();
            std::thread::spawn(move || signals.forever().for_each(|_| handler()));
        }
    }
    let _ = ctrlc::set_handler(handler);
}

#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
