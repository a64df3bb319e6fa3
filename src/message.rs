//! The wording and printing of messages.

use std::io::Write;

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
