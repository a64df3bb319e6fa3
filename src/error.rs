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
    /// The viewer's window could not be opened, or the viewer failed.
    #[error("{0}")]
    Window(String),
    /// The command was stopped by Ctrl-C. The library never gives this.
    #[doc(hidden)]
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
