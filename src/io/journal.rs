//! Keeps a sweep's finished runs beside its output, so that a sweep that is killed can go on from there.
//!
//! Each line of the file is JSON. The first says which sweep it is. Then there is a line for each row, and one at the
//! end of each run.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Target;
use crate::error::{Error, Result};
use crate::measure::Measures;

const START: &[u8] = b"{\"Sweep\":";

#[derive(Serialize, Deserialize)]
enum Line {
    Sweep(String),
    Row(u32, Measures),
    EndOfRun,
}

pub(crate) struct Journal {
    pub finished_runs: u64,
    file: BufWriter<File>,
    /// The journal's file. A sweep to standard output has `Stdout` here, and a temporary file that cannot be resumed.
    target: Target,
}

/// Each line with its length in bytes, up to the first that a kill or a power cut left incomplete.
fn lines(mut file: &File) -> io::Result<impl Iterator<Item = io::Result<(Line, u64)>>> {
    file.rewind()?;
    let mut reader = BufReader::new(file);
    Ok(std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        match reader.read_until(b'\n', &mut bytes) {
            Ok(length) => Some(Ok((serde_json::from_slice(bytes.strip_suffix(b"\n")?).ok()?, length as u64))),
            Err(error) => Some(Err(error)),
        }
    }))
}

impl Journal {
    /// `sweep` describes all that the rows depend on. The caller must hold a `Claim` on the output.
    pub fn open(output: &Target, sweep: String) -> Result<Self> {
        let target = output.path().map_or(Target::Stdout, |path| Target::File(path.with_added_extension("resume")));
        let open = |path: &Path| File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = target.path().map_or_else(tempfile::tempfile, open).map_err(|error| target.failed(error))?;
        let refuse =
            |why: &str| Err(Error::conflict(format!("{}: {why}", target.path().unwrap_or(Path::new("")).display())));
        let mut start = Vec::new();
        (&file).take(START.len() as u64).read_to_end(&mut start).map_err(|error| target.failed(error))?;
        // A power cut can leave zeros.
        if !START.starts_with(&start) && start[0] != 0 {
            return refuse("a sweep keeps its runs under this name, but this is another file; name another --out");
        }
        let mut journal = Self { finished_runs: 0, file: BufWriter::new(file), target: target.clone() };
        if !journal.resume(sweep).map_err(|error| target.failed(error))? {
            return refuse(
                "it holds runs of an unfinished sweep with another scene, options, version or adapter; run that one \
                 again to finish it, delete this file to start afresh, or name another --out",
            );
        }
        Ok(journal)
    }

    /// Drops what follows the last finished run. Returns false, and changes nothing, if the runs are another sweep's.
    fn resume(&mut self, sweep: String) -> io::Result<bool> {
        let (mut read, mut kept, mut is_same) = (0, 0, false);
        for line in lines(self.file.get_ref())? {
            let (line, length) = line?;
            read += length;
            match line {
                Line::Sweep(own) => is_same = own == sweep,
                Line::Row(..) => {}
                Line::EndOfRun => (kept, self.finished_runs) = (read, self.finished_runs + 1),
            }
        }
        if kept > 0 && !is_same {
            return Ok(false);
        }
        self.file.get_ref().set_len(kept)?;
        self.file.seek(SeekFrom::End(0))?;
        if kept == 0 {
            self.write(&Line::Sweep(sweep))?;
        }
        Ok(true)
    }

    fn write(&mut self, line: &Line) -> io::Result<()> {
        serde_json::to_writer(&mut self.file, line)?;
        self.file.write_all(b"\n")
    }

    pub fn add_row(&mut self, step: u32, measures: Measures) -> Result<()> {
        self.write(&Line::Row(step, measures)).map_err(|error| self.target.failed(error))
    }

    pub fn end_run(&mut self) -> Result<()> {
        self.finished_runs += 1;
        self.write(&Line::EndOfRun).and_then(|()| self.file.flush()).map_err(|error| self.target.failed(error))
    }

    /// Gives each row of the finished runs: its run's position from 0, its step and its measures.
    pub fn replay(&mut self, mut take: impl FnMut(u64, u32, Measures) -> Result<()>) -> Result<()> {
        // Flush first, since reading moves the position in the file.
        self.file.flush().map_err(|error| self.target.failed(error))?;
        let (failed, mut run) = (|error: io::Error| self.target.failed(error), 0);
        for line in lines(self.file.get_ref()).map_err(failed)? {
            match line.map_err(failed)?.0 {
                Line::Row(step, measures) if run < self.finished_runs => take(run, step, measures)?,
                Line::Sweep(_) | Line::Row(..) => {}
                Line::EndOfRun => run += 1,
            }
        }
        if run == self.finished_runs {
            Ok(())
        } else {
            Err(failed(io::Error::other("it was changed; run the sweep again")))
        }
    }

    /// Call this once the output is whole.
    pub fn remove(self) -> Result<()> {
        self.target.path().map_or(Ok(()), std::fs::remove_file).map_err(|error| self.target.failed(error))
    }
}
