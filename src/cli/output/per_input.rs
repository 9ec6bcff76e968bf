//! Gathers the SGF of an input that has a file of its own, and takes it to the gate.

use std::path::Path;
use std::{fs, io, mem};

use super::policy::{Outcome, OutputKind, Refusal};
use super::write::{PendingFile, WriteContext};
use crate::cli::convert::ConvertedChunk;

/// Writes the file of one input after another, under `-d` and `--beside`.
#[derive(Default)]
pub struct PerInputWriter {
    /// The SGF of the input's earlier portions, or why it cannot be written.
    so_far: Option<io::Result<PendingFile>>,
    has_failed_record: bool,
}

impl PerInputWriter {
    /// Takes the SGF of a portion, if its input has a file of its own. The last portion brings the
    /// verdict on that file, unless a record has failed. Nothing is then written for the input.
    pub fn publish(
        &mut self,
        converted: &mut ConvertedChunk,
        gate: &'static WriteContext,
    ) -> Option<Outcome> {
        let output = converted.input.output.as_deref()?;
        let Self { so_far, has_failed_record } = mem::take(self);
        let has_failed_record = has_failed_record || converted.has_error();
        let so_far = (!has_failed_record)
            .then(|| add(so_far.transpose()?.unwrap_or_default(), converted, output, gate));
        if !converted.is_last {
            *self = Self { so_far, has_failed_record };
            return None;
        }
        Some(match so_far? {
            Ok(all) => gate.pass(all, output, OutputKind::OwnFile),
            Err(error) => Outcome::Refused(Refusal::WriteFailed(error)),
        })
    }
}

fn add(
    mut sgf: PendingFile,
    more: &mut ConvertedChunk,
    output: &Path,
    gate: &'static WriteContext,
) -> io::Result<PendingFile> {
    gate.add(&mut sgf, (mem::take(&mut more.sgf), &more.game_hints), output, OutputKind::OwnFile)?;
    if gate.config.keeps_times {
        sgf.modified = Some(gate.times.keep(fs::metadata(&more.input.path)?.modified()?));
    }
    Ok(sgf)
}
