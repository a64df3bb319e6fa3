use std::cell::Cell;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

/// What went wrong, in words that name the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene, an option or an input file is wrong, or past a stated limit.
    #[error("{0}")]
    Input(String),
    /// There is no usable GPU, or it failed.
    #[error("{0}")]
    Gpu(String),
    /// The viewer's window could not be opened.
    #[error("{0}")]
    Window(String),
    /// The command was stopped by Ctrl-C. The library never gives this.
    #[error("interrupted")]
    Interrupted,
    /// An output could not be written.
    #[error("cannot write {name}: {source}")]
    #[non_exhaustive]
    Output {
        /// The file's path, or `standard output`.
        name: String,
        /// The system's reason.
        source: std::io::Error,
    },
}

impl Error {
    /// Whether the reader of standard output, such as `head`, has all that it wants.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output { source, .. } if source.kind() == std::io::ErrorKind::BrokenPipe)
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Ends a message about an unknown name with the nearest valid one, or else with all of them.
pub(crate) fn suggest(unknown: &str, valid: &[&str]) -> String {
    did_you_mean(unknown, valid).unwrap_or_else(|| format!("choose from {}", valid.join(", ")))
}

pub(crate) fn did_you_mean(unknown: &str, valid: &[&str]) -> Option<String> {
    let unknown = unknown.to_lowercase();
    let nearest = valid
        .iter()
        .map(|name| (strsim::jaro_winkler(&unknown, &name.to_lowercase()), name))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    nearest.filter(|(likeness, _)| *likeness > 0.85).map(|(_, name)| format!("did you mean `{name}`?"))
}

/// A message may quote a line of any length from a file.
pub(crate) fn brief(message: &str) -> String {
    let cut = |line: &str| line.char_indices().nth(600).map_or(line.into(), |(end, _)| format!("{}...", &line[..end]));
    message.lines().take(12).map(cut).collect::<Vec<String>>().join("\n")
}

/// A line on standard error. Unlike `eprintln!`, does not panic if that is closed.
pub(crate) fn tell(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// For a dependency that reports some faults by a panic. Gives its words for those.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    let was_guarded = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.map_err(|words| {
        let literal = || words.downcast_ref::<&str>().copied().unwrap_or_default().into();
        words.downcast_ref().cloned().unwrap_or_else(literal)
    })
}

/// Keeps those panics from being printed. The hook is the whole program's, so the library leaves it alone.
pub(crate) fn hush_guarded_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            usual(panic);
        }
    }));
}
