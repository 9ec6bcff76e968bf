//! Checks and prepares the files that the user has named for the whole run: the collection, the
//! report and the index.

use std::path::Path;
use std::{fs, io};

use anyhow::Context;

use super::messages;
use super::policy::OutputKind;
use super::same_file::{fold_name, is_same_file};
use super::sink::{Sink, cannot_write, is_replaceable, is_stdout, names_a_directory};
use super::write::{WriteContext, check_dir_writable};
use crate::cli::config::{Config, Destination};
use crate::cli::diagnostic::UsageError;
use crate::cli::find::Input;
use crate::cli::paths::{
    file_name, is_dash, is_dir, is_missing, is_windows_device, output_name, parent_dir, printable,
    resolve,
};

/// Fails if the collection, the report or the index would overwrite a protected file, or would go
/// to the same file as another output of this run. It fails too if the gate would keep the file
/// that is in the place of the report or the index.
pub fn check_run_outputs(
    config: &Config,
    inputs: &[Input],
    gate: &WriteContext,
) -> anyhow::Result<()> {
    let named = Vec::from_iter(config.run_outputs().filter(|(_, path)| !is_windows_device(path)));
    for (at, &(what, path)) in named.iter().enumerate() {
        refuse_if(why_protected(path, gate), path)?;
        refuse_if(why_shared((what, path), &named[..at], inputs), path)?;
    }
    for path in config.report.iter().chain(&config.index) {
        refuse_if(why_kept(path, gate), path)?;
    }
    Ok(())
}

fn refuse_if(reason: io::Result<Option<String>>, path: &Path) -> anyhow::Result<()> {
    let reason = reason.map_err(|error| cannot_write(path, &error))?;
    reason.map_or(Ok(()), |reason| Err(UsageError(reason).into()))
}

fn why_protected(path: &Path, gate: &WriteContext) -> io::Result<Option<String>> {
    let mut protection = if is_dash(path) { None } else { gate.protected.protection_of(path)? };
    if protection.is_none() && is_stdout(path)? {
        protection = gate.protected.protection_of_stdout()?;
    }
    Ok(protection.map(|why| format!("{} {why}, and is never written to", output_name(path))))
}

/// Each named file comes with what a message calls its content.
fn why_shared(
    (what, path): (&str, &Path),
    earlier: &[(&str, &Path)],
    inputs: &[Input],
) -> io::Result<Option<String>> {
    let reason =
        |other: &str| format!("{what} and {other} cannot both go to {}", output_name(path));
    for &(other, other_path) in earlier {
        let is_shared = match (is_stdout(path)?, is_stdout(other_path)?) {
            (false, false) => is_same_file(path, other_path)?,
            (first, second) => first && second,
        };
        if is_shared {
            return Ok(Some(reason(other)));
        }
    }
    Ok(is_an_output(path, inputs)?.then(|| reason("SGF")))
}

/// Whether the path leads to the file that one of the inputs is to get.
fn is_an_output(path: &Path, inputs: &[Input]) -> io::Result<bool> {
    let mut outputs = inputs.iter().filter_map(|input| input.output.as_deref()).peekable();
    if outputs.peek().is_none() {
        return Ok(false);
    }
    // Comparing names first spares a look at the disk for each output.
    let real = resolve(path)?;
    let names = [path, &real].map(|path| fold_name(file_name(path)));
    for output in outputs.filter(|output| names.contains(&fold_name(file_name(output)))) {
        if is_same_file(path, output)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Why the gate would keep the file that is in the place of the report or the index.
fn why_kept(path: &Path, gate: &WriteContext) -> io::Result<Option<String>> {
    if !is_replaceable(path)? {
        return Ok(None);
    }
    let outcome = gate.foresee_rows(&resolve(path)?)?;
    Ok(outcome.refusal().map(|refusal| messages::of_rows(refusal, path)))
}

/// Makes the directory of `-d` at once if the run has a report or an index, which may be meant to
/// go inside it. A dry run only checks that it could.
pub fn create_out_dir(config: &Config) -> anyhow::Result<()> {
    let Destination::Directory(directory) = &config.destination else { return Ok(()) };
    let context = || format!("cannot create {}", printable(directory));
    if config.run_outputs().next().is_none() || is_dir(directory).with_context(context)? {
        return Ok(());
    }
    if config.is_dry_run { check_dir_writable(directory) } else { fs::create_dir_all(directory) }
        .with_context(context)
}

/// Whether the file's folder is missing only because a dry run has not made the directory of `-d`.
pub fn is_in_uncreated_out_dir(path: &Path, config: &Config) -> io::Result<bool> {
    let folder = parent_dir(path);
    let is_unmade =
        |directory| Ok(is_missing(folder)? && resolve(directory)?.starts_with(resolve(folder)?));
    match &config.destination {
        Destination::Directory(directory) if config.is_dry_run => {
            is_unmade(directory).map_err(|error| cannot_write(path, &error))
        }
        _ => Ok(false),
    }
}

pub fn open_collection(
    config: &'static Config,
    gate: &'static WriteContext,
) -> io::Result<Option<Sink>> {
    let Some(path) = config.collection() else { return Ok(None) };
    if names_a_directory(path).map_err(|error| cannot_write(path, &error))? {
        let error = io::Error::other("-o takes a file; pass -d to write into a directory");
        return Err(cannot_write(path, &error));
    }
    Sink::open(path, OutputKind::Collection, gate).map(Some)
}

pub fn writes_to_stdout(config: &Config) -> io::Result<bool> {
    for (_, path) in config.run_outputs() {
        if is_stdout(path).map_err(|error| cannot_write(path, &error))? {
            return Ok(true);
        }
    }
    Ok(false)
}
