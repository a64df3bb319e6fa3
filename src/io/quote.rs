//! Words for the command lines that users are shown.

use std::ffi::OsStr;
use std::path::Path;

/// As one word of a command line.
pub(crate) fn quoted(text: impl AsRef<OsStr>) -> String {
    let text = text.as_ref().to_string_lossy();
    if cfg!(windows) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        shlex::try_quote(&text).unwrap_or_default().into()
    }
}

/// `quoted`, and never like an option.
pub(crate) fn quoted_path(path: &Path) -> String {
    quoted(if path.to_string_lossy().starts_with('-') { Path::new(".").join(path) } else { path.into() })
}
