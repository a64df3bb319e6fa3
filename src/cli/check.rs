//! `stormo check`.

use clap::Args;

use super::print;
use crate::check;
use crate::error::{Error, Result};
use crate::gpu::Gpu;

#[derive(Args)]
pub(super) struct Check {
    /// The GPU whose name contains TEXT, or with @2 the second that `stormo adapters` lists
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let open = async || Gpu::new(self.adapter.as_deref()).await;
        let first = match pollster::block_on(open()) {
            Err(error @ Error::Input(_)) => return Err(error),
            opened => opened,
        };
        let mut printed = Ok(());
        let tell = |lines: &str| {
            if !self.json && printed.is_ok() {
                printed = print(lines);
            }
        };
        let report = pollster::block_on(check::run(first, open, tell));
        if self.json {
            printed = print(&format!("{}\n", serde_json::json!(report)));
        } else if report.ok {
            printed = printed.and_then(|()| print(&format!("{}\n", report.verdict())));
        }
        // A failed check takes precedence over an error in printing, since a closed pipe exits with the status of
        // success.
        if report.ok { printed } else { Err(Error::Gpu(report.verdict())) }
    }
}
