//! Settles which input gets which file, before anything is written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::Path;

use foldhash::{HashMap, HashMapExt, HashSet};
use ngf2sgf::{ErrorKind, Format, Options, Reader, mapper};

use super::same_file::{PathComparer, fold_name};
use super::sink::cannot_write;
use crate::cli::compare::owner::{Fit, OutputDigest};
use crate::cli::config::{Config, Destination};
use crate::cli::diagnostic::{Diagnostic, Trouble};
use crate::cli::find::{Input, InputKind};
use crate::cli::paths::{
    file_name, format_from_extension, is_file, parent_dir, printable, resolve,
};

/// Gives each input the path of its output, under `--out-dir` and `--beside`.
///
/// If several inputs would get the same output, one of them owns it and the others fail. An input
/// that is only named twice does not fail, but is dropped the second time.
pub fn assign_outputs(inputs: &mut Vec<Input>, config: &Config) {
    if !config.has_per_input_outputs() {
        return;
    }
    for input in inputs.iter_mut().filter(|input| !matches!(input.kind, InputKind::Refused(_))) {
        let mut output = match &config.destination {
            Destination::Directory(directory) => {
                directory.join(last_components(&input.path, input.depth))
            }
            _ => input.path.clone(),
        };
        output.set_extension("sgf");
        input.output = Some(output);
    }
    let Collisions { groups, unsettled } = Collisions::among(inputs);
    unsettled.iter().for_each(|(index, error)| refuse(&mut inputs[*index], error));
    for candidates in groups.into_values() {
        if let Err(error) = settle(&candidates, inputs, &config.options) {
            candidates.iter().for_each(|&index| refuse(&mut inputs[index], &error));
        }
    }
    inputs.retain(|input| input.output.is_some() || matches!(input.kind, InputKind::Refused(_)));
}

/// Fails an input because it is not known whether its output belongs to another.
fn refuse(input: &mut Input, error: &io::Error) {
    if let Some(output) = input.output.take() {
        let why = Diagnostic::of(Trouble::WriteFailed, cannot_write(&output, error).to_string());
        input.kind = InputKind::Refused(why.into());
    }
}

/// Leaves their output to only one of the inputs with these indexes.
fn settle(group: &[usize], inputs: &mut [Input], options: &Options) -> io::Result<()> {
    let (mut files, mut candidates) = (HashSet::default(), Vec::new());
    for &index in group {
        match files.insert(resolve(&inputs[index].path)?) {
            true => candidates.push(index),
            false => inputs[index].output = None,
        }
    }
    let owner = choose_owner(&candidates, inputs, options)?;
    for other in candidates.into_iter().filter(|&index| index != owner) {
        let Some(output) = inputs[other].output.take() else { continue };
        let why = collision(&inputs[owner].path, &inputs[other].path, &output);
        inputs[other].kind = InputKind::Refused(why.into());
    }
    Ok(())
}

fn collision(owner: &Path, other: &Path, output: &Path) -> Diagnostic {
    let advice = match parent_dir(owner) == parent_dir(other) {
        true => "rename it",
        false => {
            "rename it, or keep their folders: name a directory above both, or list them with --files-from"
        }
    };
    let [owner, other, output] = [owner, other, output].map(printable);
    let cause = format!("{owner} and {other} both map to {output}, so {other} is left out");
    Diagnostic::of(Trouble::Collision, cause).with_advice(advice)
}

/// Of the inputs with these indexes, the first of those that best fit the output that is there.
fn choose_owner(candidates: &[usize], inputs: &[Input], options: &Options) -> io::Result<usize> {
    let stored = match &inputs[candidates[0]].output {
        Some(output) if candidates.len() > 1 && is_file(output)? => OutputDigest::of(output)?,
        _ => return Ok(candidates[0]),
    };
    let (mut owner, mut best) = (candidates[0], Fit::default());
    for &index in candidates.iter().filter(|&&index| !inputs[index].may_block()) {
        let path = &inputs[index].path;
        let fit = fit_of(path, &stored, options).map_err(|error| {
            io::Error::other(format!("it may belong to {}: {error}", printable(path)))
        })?;
        if fit > best {
            (owner, best) = (index, fit);
        }
    }
    Ok(owner)
}

/// A damaged record is left out, but a failed read is an error.
fn fit_of(input: &Path, stored: &OutputDigest, options: &Options) -> Result<Fit, ngf2sgf::Error> {
    let mut failed_read = None;
    let games = Reader::new(File::open(input)?, options).filter_map(|parsed| match parsed {
        Ok(parsed) => Some(mapper::to_sgf(parsed.record, options).to_string()),
        Err(error) => {
            failed_read = Some(error).filter(|it| it.kind == ErrorKind::Read);
            None
        }
    });
    let fit = stored.fit_of(games);
    failed_read.map_or(Ok(fit), Err)
}

/// The inputs that would get the same output as another.
#[derive(Default)]
struct Collisions {
    /// Each group is under the index of its first input. For `a/x.ngf`, `y.ngf` and `b/x.ngf` under
    /// `-d`, the only group is `[0, 2]`.
    ///
    /// A group is in the order of the inputs, except that `x.ngf` goes before `x.gib`, and that
    /// before any other name, such as a backup's `x.bak`.
    groups: BTreeMap<usize, Vec<usize>>,
    /// The inputs for which the disk has given no answer.
    unsettled: Vec<(usize, io::Error)>,
}

impl Collisions {
    fn among(inputs: &[Input]) -> Self {
        let planned = inputs.iter().enumerate();
        let planned = planned.filter_map(|(index, it)| Some((index, it.output.as_deref()?)));
        let mut planned = Vec::from_iter(planned);
        planned.sort_by_key(|&(index, _)| match format_from_extension(&inputs[index].path) {
            Some(Format::Ngf) => 0,
            Some(_) => 1,
            None => 2,
        });
        let firsts = HashMap::with_capacity(inputs.len());
        let (mut claims, mut found) =
            (OutputRegistry { firsts, ..OutputRegistry::default() }, Self::default());
        for (index, output) in planned {
            match claims.register(output, index, inputs) {
                Ok(first) if first == index => {}
                Ok(first) => found.groups.entry(first).or_insert_with(|| vec![first]).push(index),
                Err(error) => found.unsettled.push((index, error)),
            }
        }
        found
    }
}

/// The outputs that inputs have asked for so far.
#[derive(Default)]
struct OutputRegistry<'a> {
    /// Directories are numbered by where they lead, so that `a`, `./a` and a link to it are one.
    by_spelling: HashMap<&'a OsStr, usize>,
    by_target: HashMap<OsString, usize>,
    /// `Game.sgf` and `game.sgf` have one folded name, but on many disks they are two files. So a
    /// directory and a folded name have a numbered input for each spelling that the disk tells apart.
    firsts: HashMap<(usize, Cow<'a, OsStr>, u32), usize>,
    names: PathComparer,
}

impl<'a> OutputRegistry<'a> {
    /// The index of the first input that has asked for this output. That may be `index` itself.
    fn register(&mut self, output: &'a Path, index: usize, inputs: &[Input]) -> io::Result<usize> {
        let parent = parent_dir(output);
        let directory = match self.by_spelling.entry(parent.as_os_str()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let target = fold_name(resolve(parent)?.as_os_str()).into_owned();
                *new.insert(*self.by_target.entry(target).or_insert(index))
            }
        };
        let mut spelling = 0;
        loop {
            let name = (directory, fold_name(file_name(output)), spelling);
            let first = *self.firsts.entry(name).or_insert(index);
            match &inputs[first].output {
                Some(other) if first == index || self.names.is_same_file(other, output)? => {
                    return Ok(first);
                }
                _ => spelling += 1,
            }
        }
    }
}

/// The last `count` parts of a path. The last two of `games/a/x.ngf` are `a/x.ngf`.
fn last_components(path: &Path, count: usize) -> &Path {
    let root = path.ancestors().nth(count);
    root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(Path::new(file_name(path)))
}
