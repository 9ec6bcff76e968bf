//! Assigns an output path to each input, and resolves collisions, before anything is written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashMapExt, HashSet};
use ngf2sgf::{ErrorKind, Format, Options, Reader, mapper};

use super::messages::{cannot_write, explain_collision};
use super::same_file::{PathComparer, fold_name};
use crate::cli::compare::similarity::{OutputSummary, Similarity};
use crate::cli::config::{Config, Destination};
use crate::cli::diagnostic::{Code, Diagnostic};
use crate::cli::find::{Input, InputKind};
use crate::cli::paths::{
    file_name, format_from_extension, is_file, parent_dir, printable, resolve,
};

/// Sets [`Input::output`] under `--out-dir` and `--beside`.
///
/// If several inputs map to the same output, one of them owns it and the others are rejected. An
/// input that is merely named twice is not rejected, but its second mention is removed.
pub fn assign_outputs(inputs: &mut Vec<Input>, config: &Config) {
    if !config.has_per_input_outputs() {
        return;
    }
    for input in inputs.iter_mut().filter(|input| !input.is_rejected()) {
        input.output = Some(output_path(input, &config.destination));
    }
    let Collisions { groups, errors } = find_collisions(inputs);
    for (index, error) in errors {
        reject_after_error(&mut inputs[index], &error);
    }
    for group in groups.into_values() {
        if let Err(error) = resolve_collision(&group, inputs, &config.options) {
            for index in group {
                reject_after_error(&mut inputs[index], &error);
            }
        }
    }
    inputs.retain(|input| input.output.is_some() || input.is_rejected());
}

fn output_path(input: &Input, destination: &Destination) -> PathBuf {
    let mut output = match destination {
        Destination::Directory(directory) => {
            directory.join(last_components(&input.path, input.kept_components))
        }
        _ => input.path.clone(),
    };
    output.set_extension("sgf");
    output
}

/// Returns the last `count` components of a path. The last two of `games/a/x.ngf` are `a/x.ngf`.
fn last_components(path: &Path, count: usize) -> &Path {
    let root = path.ancestors().nth(count);
    root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(Path::new(file_name(path)))
}

/// Rejects an input because an I/O error leaves it unknown whether its output belongs to another.
fn reject_after_error(input: &mut Input, error: &io::Error) {
    if let Some(output) = input.output.take() {
        let reason = Diagnostic::error(Code::WriteFailed, cannot_write(&output, error).to_string());
        input.kind = InputKind::Rejected(Box::new(reason));
    }
}

/// Leaves the shared output to only one of the inputs whose indices are in `group`.
fn resolve_collision(group: &[usize], inputs: &mut [Input], options: &Options) -> io::Result<()> {
    let mut distinct_files = HashSet::default();
    let mut candidates = Vec::new();
    for &index in group {
        if distinct_files.insert(resolve(&inputs[index].path)?) {
            candidates.push(index);
        } else {
            inputs[index].output = None;
        }
    }
    let owner = choose_owner(&candidates, inputs, options)?;
    for index in candidates.into_iter().filter(|&index| index != owner) {
        if let Some(output) = inputs[index].output.take() {
            let reason = explain_collision(&inputs[owner].path, &inputs[index].path, &output);
            inputs[index].kind = InputKind::Rejected(Box::new(reason));
        }
    }
    Ok(())
}

/// Returns the candidate that is most similar to the existing output. The first one wins a tie.
fn choose_owner(candidates: &[usize], inputs: &[Input], options: &Options) -> io::Result<usize> {
    let mut owner = candidates[0];
    let summary = match &inputs[owner].output {
        Some(output) if candidates.len() > 1 && is_file(output)? => OutputSummary::read(output)?,
        _ => return Ok(owner),
    };
    let mut best = Similarity::default();
    // A pipe can be read only once, so it is not compared.
    for &index in candidates.iter().filter(|&&index| !inputs[index].may_block()) {
        let path = &inputs[index].path;
        let similarity = convert_and_compare(path, &summary, options).map_err(|error| {
            io::Error::other(format!("it may belong to {}: {error}", printable(path)))
        })?;
        if similarity > best {
            owner = index;
            best = similarity;
        }
    }
    Ok(owner)
}

/// Damaged records are skipped, but a failed read is an error.
fn convert_and_compare(
    input: &Path,
    summary: &OutputSummary,
    options: &Options,
) -> Result<Similarity, ngf2sgf::Error> {
    let mut read_error = None;
    let games = Reader::new(File::open(input)?, options).filter_map(|parsed| match parsed {
        Ok(parsed) => Some(mapper::to_sgf(parsed.record, options).to_string()),
        Err(error) => {
            if error.kind == ErrorKind::Read {
                read_error = Some(error);
            }
            None
        }
    });
    let similarity = summary.similarity_to(games);
    read_error.map_or(Ok(similarity), Err)
}

#[derive(Default)]
struct Collisions {
    /// The indices of inputs that share an output, keyed by the first of them. For `a/x.ngf`, `y.ngf`
    /// and `b/x.ngf` under `-d`, the only group is `[0, 2]`.
    ///
    /// A group is in input order, except that `x.ngf` comes before `x.gib`, and that before any
    /// other name, such as a backup's `x.bak`.
    groups: BTreeMap<usize, Vec<usize>>,
    /// The inputs whose outputs could not be compared with the others.
    errors: Vec<(usize, io::Error)>,
}

fn find_collisions(inputs: &[Input]) -> Collisions {
    let mut outputs: Vec<_> = inputs
        .iter()
        .enumerate()
        .filter_map(|(index, input)| Some((index, input.output.as_deref()?)))
        .collect();
    outputs.sort_by_key(|&(index, _)| match format_from_extension(&inputs[index].path) {
        Some(Format::Ngf) => 0,
        Some(_) => 1,
        None => 2,
    });
    let mut registry = OutputRegistry {
        first_inputs: HashMap::with_capacity(inputs.len()),
        ..OutputRegistry::default()
    };
    let mut collisions = Collisions::default();
    for (index, output) in outputs {
        match registry.register(output, index, inputs) {
            Ok(first) if first == index => {}
            Ok(first) => collisions.groups.entry(first).or_insert_with(|| vec![first]).push(index),
            Err(error) => collisions.errors.push((index, error)),
        }
    }
    collisions
}

/// The outputs seen so far, and the first input that maps to each.
#[derive(Default)]
struct OutputRegistry<'a> {
    /// Numbers the directories by their resolved paths, so that `a`, `./a` and a symlink to it match.
    directory_ids: HashMap<OsString, usize>,
    /// The same numbers by unresolved path, so that each directory is resolved only once.
    cached_directory_ids: HashMap<&'a OsStr, usize>,
    first_inputs: HashMap<OutputKey<'a>, usize>,
    comparer: PathComparer,
}

#[derive(PartialEq, Eq, Hash)]
struct OutputKey<'a> {
    directory_id: usize,
    folded_name: Cow<'a, OsStr>,
    /// `Game.sgf` and `game.sgf` fold to one name, but a case-sensitive filesystem has two files for
    /// them. This counts such files from 0.
    variant: u32,
}

impl<'a> OutputRegistry<'a> {
    /// Registers the output of `inputs[index]`. Returns the index of the first input with that
    /// output, which is `index` itself if there is no collision.
    fn register(&mut self, output: &'a Path, index: usize, inputs: &[Input]) -> io::Result<usize> {
        let directory_id = self.directory_id(parent_dir(output))?;
        let mut variant = 0;
        loop {
            let key =
                OutputKey { directory_id, folded_name: fold_name(file_name(output)), variant };
            let first = *self.first_inputs.entry(key).or_insert(index);
            if let Some(first_output) = &inputs[first].output
                && (first == index || self.comparer.is_same_path(first_output, output)?)
            {
                return Ok(first);
            }
            variant += 1;
        }
    }

    fn directory_id(&mut self, directory: &'a Path) -> io::Result<usize> {
        Ok(match self.cached_directory_ids.entry(directory.as_os_str()) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let resolved = fold_name(resolve(directory)?.as_os_str()).into_owned();
                let next_id = self.directory_ids.len();
                *entry.insert(*self.directory_ids.entry(resolved).or_insert(next_id))
            }
        })
    }
}
