//! The library's errors.

/// What went wrong, in words that name the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene, an option or an input file is wrong, or past a stated limit.
    #[error("{0}")]
    Input(InputError),
    /// There is no usable GPU, or it failed.
    #[error("{0}")]
    Gpu(String),
    /// The viewer's window could not be opened, or the viewer failed.
    #[error("{0}")]
    Window(String),
    /// The work was stopped, as [`Gpu::interrupt_when`](crate::Gpu::interrupt_when) asked.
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

/// Input that Stormo refused. It reads as its message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    kind: InputKind,
    message: String,
}

/// Why input was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// A scene has an unknown key, a value out of range, or keys that contradict each other.
    Scene,
    /// A command's option, an adapter's name or an environment variable is wrong.
    Option,
    /// A file cannot be read, or does not hold what it should.
    File,
    /// The boids that a run was to start from are not valid.
    Boids,
    /// The input is valid, but past a limit of Stormo or of the GPU. Less of it may work.
    Limit,
    /// An output would replace a file that is not Stormo's to replace, or that is being written.
    Conflict,
}

impl InputError {
    /// Why it was refused.
    pub fn kind(&self) -> InputKind {
        self.kind
    }
}

impl std::ops::Deref for InputError {
    type Target = str;

    fn deref(&self) -> &str {
        &self.message
    }
}

impl Error {
    pub(crate) fn input(kind: InputKind, message: impl Into<String>) -> Self {
        Self::Input(InputError { kind, message: message.into() })
    }

    pub(crate) fn scene(message: impl Into<String>) -> Self {
        Self::input(InputKind::Scene, message)
    }

    pub(crate) fn option(message: impl Into<String>) -> Self {
        Self::input(InputKind::Option, message)
    }

    pub(crate) fn file(message: impl Into<String>) -> Self {
        Self::input(InputKind::File, message)
    }

    pub(crate) fn boids(message: impl Into<String>) -> Self {
        Self::input(InputKind::Boids, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::input(InputKind::Limit, message)
    }

    pub(crate) fn conflict(message: impl Into<String>) -> Self {
        Self::input(InputKind::Conflict, message)
    }

    /// Puts words that say where it happened before the message.
    pub(crate) fn in_context(self, context: &str) -> Self {
        match self {
            Self::Input(why) => Self::input(why.kind(), format!("{context}: {why}")),
            Self::Gpu(why) => Self::Gpu(format!("{context}: {why}")),
            other => other,
        }
    }

    /// Whether the reader of standard output, such as `head`, has all that it wants.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output { source, .. } if source.kind() == std::io::ErrorKind::BrokenPipe)
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
