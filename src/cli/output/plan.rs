//! Gives each input an output file of its own, before anything is written.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::file_id::Stream;
use super::sink::{Sink, is_stream};
use crate::cli::args::Destination;
use crate::cli::diagnostic::{Diagnostic, Trouble, UsageError};
use crate::cli::input::{Input, InputKind};
use crate::cli::paths::{comparable, is_dash, parent_of, printable, resolve};

/// Names the outputs. Of the inputs that map to one, all but the first are refused.
pub fn assign_outputs(inputs: &mut [Input], destination: &Destination) {
    for input in inputs.iter_mut().filter(|input| !matches!(input.kind, InputKind::Refused(_))) {
        let mut output = match destination {
            Destination::Directory(directory) => {
                directory.join(last_components(&input.path, input.depth))
            }
            Destination::Beside => input.path.clone(),
            Destination::Collection(_) | Destination::Nowhere => return,
        };
        output.set_extension("sgf");
        input.output = Some(output);
    }
    for (first, second) in collisions(inputs) {
        let Some(output) = inputs[second].output.take() else { continue };
        let message = format!(
            "{} and {} both map to {}; the first has it",
            printable(&inputs[first].path),
            printable(&inputs[second].path),
            printable(&output)
        );
        inputs[second].kind =
            InputKind::Refused(Diagnostic::of(Trouble::OutputCollision, message).into());
    }
}

pub fn check_report_is_no_output(
    report: &Path,
    collection: Option<&Path>,
    inputs: &[Input],
) -> Result<(), UsageError> {
    let is_stdout = |path| is_dash(path) || is_stream(path, Stream::Stdout);
    let mut outputs = inputs.iter().filter_map(|input| input.output.as_deref());
    let is_shared = match collection {
        Some(collection) if is_stdout(collection) => is_stdout(report),
        Some(collection) => leads_to(report)(collection) || leads_to(collection)(report),
        None => outputs.any(leads_to(report)),
    };
    if is_shared {
        return Err(UsageError(format!(
            "the report and SGF cannot both go to {}",
            Sink::name(report)
        )));
    }
    Ok(())
}

/// Whether writing to `path` would write to `output`, by any spelling.
fn leads_to(path: &Path) -> impl Fn(&Path) -> bool {
    let real = resolve(path);
    move |output| {
        let is_same = |a: &OsStr, b: &OsStr| comparable(a) == comparable(b);
        let has_same_name =
            [path, &real].iter().any(|path| is_same(file_name(path), file_name(output)));
        has_same_name && is_same(resolve(output).as_os_str(), real.as_os_str())
    }
}

fn collisions(inputs: &[Input]) -> Vec<(usize, usize)> {
    // Directories are numbered by where they lead, so that `a`, `./a` and a link to it are one.
    let mut directories: HashMap<PathBuf, usize> = HashMap::new();
    let mut latest: Option<(&OsStr, usize)> = None;
    let mut owners = HashMap::with_capacity(inputs.len());
    let mut collisions = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        let Some(output) = &input.output else { continue };
        let parent = parent_of(output);
        let directory = match latest {
            Some((spelling, directory)) if spelling == parent.as_os_str() => directory,
            _ => *directories
                .entry(comparable(resolve(parent).as_os_str()).into_owned().into())
                .or_insert(index),
        };
        latest = Some((parent.as_os_str(), directory));
        let owner = *owners.entry((directory, comparable(file_name(output)))).or_insert(index);
        if owner != index {
            collisions.push((owner, index));
        }
    }
    collisions
}

fn file_name(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

fn last_components(path: &Path, count: usize) -> &Path {
    let root = path.ancestors().nth(count);
    root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(Path::new(file_name(path)))
}
