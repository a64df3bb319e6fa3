//! Quotes the arguments of command lines that are shown to users.

use std::ffi::OsStr;
use std::path::Path;

/// Quotes text, if need be, so that a shell takes it as one argument.
pub(crate) fn quoted(text: impl AsRef<OsStr>) -> String {
    let text = text.as_ref().to_string_lossy();
    if cfg!(windows) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        shlex::try_quote(&text).unwrap_or_default().into()
    }
}

/// Like `quoted`, but puts `./` before a path that would look like an option.
pub(crate) fn quoted_path(path: &Path) -> String {
    quoted(if path.to_string_lossy().starts_with('-') { Path::new(".").join(path) } else { path.into() })
}
