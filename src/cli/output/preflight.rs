//! Checks and prepares the collection, the report and the index before anything is converted.

use std::path::Path;
use std::{fs, io};

use anyhow::Context;

use super::messages::{cannot_write, explain_json_lines_refusal};
use super::policy::OutputKind;
use super::same_file::{fold_name, is_same_path};
use super::sink::{Sink, ends_in_slash, uses_temp_file};
use super::stdio::is_stdout;
use super::write::{WriteContext, check_dir_writable};
use crate::cli::config::{Config, Destination};
use crate::cli::diagnostic::UsageError;
use crate::cli::find::Input;
use crate::cli::paths::{
    file_name, is_dash, is_dir, is_missing, is_windows_device, output_name, parent_dir, printable,
    resolve,
};

/// Fails with a [`UsageError`] if the collection, the report or the index would overwrite a protected
/// file or another output of this run, or if the report or the index may not replace an existing file.
pub fn check_shared_outputs(
    config: &Config,
    inputs: &[Input],
    context: &WriteContext,
) -> anyhow::Result<()> {
    let outputs: Vec<_> =
        config.shared_outputs().filter(|(_, path)| !is_windows_device(path)).collect();
    for (index, &(description, path)) in outputs.iter().enumerate() {
        fail_on_problem(protection_problem(path, context), path)?;
        fail_on_problem(collision_problem(description, path, &outputs[..index], inputs), path)?;
    }
    for path in config.report.iter().chain(&config.index) {
        fail_on_problem(existing_file_problem(path, context), path)?;
    }
    Ok(())
}

fn fail_on_problem(problem: io::Result<Option<String>>, path: &Path) -> anyhow::Result<()> {
    match problem {
        Ok(None) => Ok(()),
        Ok(Some(message)) => Err(UsageError(message).into()),
        Err(error) => Err(cannot_write(path, &error).into()),
    }
}

fn protection_problem(path: &Path, context: &WriteContext) -> io::Result<Option<String>> {
    let mut protection = if is_dash(path) { None } else { context.protected.check_path(path)? };
    if protection.is_none() && is_stdout(path)? {
        protection = context.protected.check_stdout()?;
    }
    Ok(protection
        .map(|protection| format!("refusing to write to {}: it {protection}", output_name(path))))
}

/// Checks `path` against the `earlier` outputs of the run, and against the per-input outputs.
fn collision_problem(
    description: &str,
    path: &Path,
    earlier: &[(&str, &Path)],
    inputs: &[Input],
) -> io::Result<Option<String>> {
    let message =
        |other: &str| format!("{description} and {other} cannot both go to {}", output_name(path));
    for &(other_description, other_path) in earlier {
        let collides = match (is_stdout(path)?, is_stdout(other_path)?) {
            (true, true) => true,
            (false, false) => is_same_path(path, other_path)?,
            (true, false) | (false, true) => false,
        };
        if collides {
            return Ok(Some(message(other_description)));
        }
    }
    Ok(is_per_input_output(path, inputs)?.then(|| message("SGF")))
}

fn is_per_input_output(path: &Path, inputs: &[Input]) -> io::Result<bool> {
    let mut outputs = inputs.iter().filter_map(|input| input.output.as_deref()).peekable();
    if outputs.peek().is_none() {
        return Ok(false);
    }
    // Comparing the names first avoids system calls for every output.
    let target = resolve(path)?;
    let names = [path, &target].map(|path| fold_name(file_name(path)));
    for output in outputs.filter(|output| names.contains(&fold_name(file_name(output)))) {
        if is_same_path(path, output)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn existing_file_problem(path: &Path, context: &WriteContext) -> io::Result<Option<String>> {
    if !uses_temp_file(path)? {
        return Ok(None);
    }
    let outcome = context.predict_json_lines(&resolve(path)?)?;
    Ok(outcome.refusal().map(|refusal| explain_json_lines_refusal(refusal, path)))
}

/// Creates the directory of `-d` in advance if the run has a report or an index, which may go inside
/// it. A dry run only checks that it could.
pub fn create_out_dir(config: &Config) -> anyhow::Result<()> {
    let Destination::Directory(directory) = &config.destination else { return Ok(()) };
    let context = || format!("cannot create {}", printable(directory));
    if config.shared_outputs().next().is_none() || is_dir(directory).with_context(context)? {
        return Ok(());
    }
    let result = if config.is_dry_run {
        check_dir_writable(directory)
    } else {
        fs::create_dir_all(directory)
    };
    result.with_context(context)
}

/// Returns whether the parent of `path` is missing only because a dry run has not created the
/// directory of `-d`.
pub fn is_in_uncreated_out_dir(path: &Path, config: &Config) -> io::Result<bool> {
    let parent = parent_dir(path);
    let would_create_parent =
        |out_dir| Ok(is_missing(parent)? && resolve(out_dir)?.starts_with(resolve(parent)?));
    match &config.destination {
        Destination::Directory(out_dir) if config.is_dry_run => {
            would_create_parent(out_dir).map_err(|error| cannot_write(path, &error))
        }
        _ => Ok(false),
    }
}

pub fn open_collection(context: &'static WriteContext) -> io::Result<Option<Sink>> {
    let Some(path) = context.config.collection() else { return Ok(None) };
    if names_directory(path).map_err(|error| cannot_write(path, &error))? {
        let error = io::Error::other("-o needs a file; use -d to write into a directory");
        return Err(cannot_write(path, &error));
    }
    Sink::open(path, OutputKind::Collection, context).map(Some)
}

fn names_directory(path: &Path) -> io::Result<bool> {
    Ok(!is_dash(path) && !is_windows_device(path) && (ends_in_slash(path) || is_dir(path)?))
}

/// Returns whether the collection, the report or the index goes to standard output.
pub fn uses_stdout(config: &Config) -> io::Result<bool> {
    for (_, path) in config.shared_outputs() {
        if is_stdout(path).map_err(|error| cannot_write(path, &error))? {
            return Ok(true);
        }
    }
    Ok(false)
}
