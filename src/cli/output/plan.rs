//! Settles which file gets what, before anything is written.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use foldhash::{HashMap, HashMapExt, HashSet};
use ngf2sgf::{Format, Options, Reader, mapper};

use super::decide::Verdict;
use super::gate::Gate;
use super::same_file::{NameCheck, are_one, folded};
use super::sink::{is_replaceable, is_stdout};
use super::wording;
use crate::cli::config::{Config, Destination};
use crate::cli::diagnostic::{Diagnostic, Trouble, UsageError};
use crate::cli::find::{Input, InputKind};
use crate::cli::paths::{file_name, format_of, is_dash, name_of, parent_of, printable, resolve};
use crate::cli::stored::owner::{Fit, Portrait};

/// Gives each input the path of its output, under `--out-dir` and `--beside`.
///
/// If several inputs would get the same output, one of them owns it and the others fail. An input
/// that is only named twice does not fail, but is dropped the second time.
pub fn assign_outputs(inputs: &mut Vec<Input>, config: &Config) {
    if !config.gives_each_input_a_file() {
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
    for mut rivals in collisions(inputs).into_values() {
        let mut files = HashSet::default();
        rivals.retain(|&index| {
            let Input { path, output, .. } = &mut inputs[index];
            output.take_if(|_| !files.insert(resolve(path))).is_none()
        });
        let owner = owner_among(&rivals, inputs, &config.options);
        for other in rivals.into_iter().filter(|&index| index != owner) {
            let Some(output) = inputs[other].output.take() else { continue };
            let why = collision(&inputs[owner].path, &inputs[other].path, &output);
            inputs[other].kind = InputKind::Refused(why.into());
        }
    }
    inputs.retain(|input| input.output.is_some() || matches!(input.kind, InputKind::Refused(_)));
}

fn collision(owner: &Path, other: &Path, output: &Path) -> Diagnostic {
    let advice = match parent_of(owner) == parent_of(other) {
        true => "rename it",
        false => {
            "rename it, or keep their folders: name a directory above both, or list them with --files-from"
        }
    };
    let [owner, other, output] = [owner, other, output].map(printable);
    let cause = format!("{owner} and {other} both map to {output}, so {other} is left out");
    Diagnostic::of(Trouble::Collision, cause).advising(advice)
}

/// Of the inputs with these indexes, the first of those that best fit the output that is there.
fn owner_among(rivals: &[usize], inputs: &[Input], options: &Options) -> usize {
    let output = inputs[rivals[0]].output.as_deref().filter(|it| rivals.len() > 1 && it.is_file());
    let Some(stored) = output.and_then(|it| Portrait::of(it).ok()) else { return rivals[0] };
    let fit = |input: &Input| -> Option<Fit> {
        let file = (!input.may_wait()).then(|| File::open(&input.path))?.ok()?;
        let games = Reader::new(file, options).flatten();
        Some(stored.fit_of(games.map(|it| mapper::to_sgf(it.record, options).to_string())))
    };
    let best = rivals.iter().min_by_key(|&&index| Reverse(fit(&inputs[index]).unwrap_or_default()));
    best.copied().unwrap_or(rivals[0])
}

/// Fails if the collection, the report or the index would overwrite a protected file, or would go
/// to the same file as another output of this run. It fails too if the gate would keep the file
/// that is in the place of the report or the index.
pub fn check_named_files(config: &Config, inputs: &[Input], gate: &Gate) -> Result<(), UsageError> {
    let named: Vec<_> = config.named_files().collect();
    for (at, &(what, path)) in named.iter().enumerate() {
        let by_path = (!is_dash(path)).then(|| gate.protected.protection_of(path)).flatten();
        let by_stream = || is_stdout(path).then(|| gate.protected.protection_of_stdout())?;
        if let Some(why) = by_path.or_else(by_stream) {
            return Err(UsageError(format!("{} {why}, and is never written to", name_of(path))));
        }
        let is_shared_with = |other: &Path| match [path, other].map(is_stdout) {
            [false, false] => are_one(path, other),
            [first, second] => first && second,
        };
        let earlier = named[..at].iter().find(|(_, other)| is_shared_with(other)).map(|it| it.0);
        if let Some(other) = earlier.or_else(|| is_an_output(path, inputs).then_some("SGF")) {
            return Err(UsageError(format!(
                "{what} and {other} cannot both go to {}",
                name_of(path)
            )));
        }
    }
    for path in config.report.iter().chain(&config.index).filter(|path| is_replaceable(path)) {
        if let Some(Verdict::Blocked(obstacle)) = gate.foresee_rows(&resolve(path)) {
            return Err(UsageError(wording::of_rows(&obstacle, path)));
        }
    }
    Ok(())
}

/// Whether the path leads to the file that one of the inputs is to get.
fn is_an_output(path: &Path, inputs: &[Input]) -> bool {
    let mut outputs = inputs.iter().filter_map(|input| input.output.as_deref()).peekable();
    if outputs.peek().is_none() {
        return false;
    }
    // Comparing names first spares a look at the disk for each output.
    let real = resolve(path);
    let names = [path, &real].map(|path| folded(file_name(path)));
    outputs.any(|output| names.contains(&folded(file_name(output))) && are_one(path, output))
}

/// Finds the groups of inputs that would get the same output, each under the index of its first.
/// For `a/x.ngf`, `y.ngf` and `b/x.ngf` under `-d`, the only group is `[0, 2]`.
///
/// A group is in the order of the inputs, except that `x.ngf` goes before `x.gib`, and that before
/// any other name, such as a backup's `x.bak`.
fn collisions(inputs: &[Input]) -> BTreeMap<usize, Vec<usize>> {
    let planned =
        inputs.iter().enumerate().filter_map(|(index, it)| Some((index, it.output.as_deref()?)));
    let mut planned = Vec::from_iter(planned);
    planned.sort_by_key(|&(index, _)| match format_of(&inputs[index].path) {
        Some(Format::Ngf) => 0,
        Some(_) => 1,
        None => 2,
    });
    // Directories are numbered by where they lead, so that `a`, `./a` and a link to it are one.
    let (mut by_spelling, mut by_target) = (HashMap::new(), HashMap::new());
    let mut owners = HashMap::with_capacity(inputs.len());
    let (mut names, mut collisions) = (NameCheck::default(), BTreeMap::new());
    for (index, output) in planned {
        let parent = parent_of(output);
        let directory = *by_spelling.entry(parent.as_os_str()).or_insert_with(|| {
            *by_target.entry(folded(resolve(parent).as_os_str()).into_owned()).or_insert(index)
        });
        // `Game.sgf` and `game.sgf` have one folded name, but on many disks they are two files. So
        // a folded name has a numbered owner for each spelling that the disk tells apart.
        for spelling in 0_u32.. {
            let owner =
                *owners.entry((directory, folded(file_name(output)), spelling)).or_insert(index);
            if owner == index {
                break;
            }
            if inputs[owner].output.as_deref().is_some_and(|other| names.are_one(other, output)) {
                collisions.entry(owner).or_insert_with(|| vec![owner]).push(index);
                break;
            }
        }
    }
    collisions
}

/// The last `count` parts of a path. The last two of `games/a/x.ngf` are `a/x.ngf`.
fn last_components(path: &Path, count: usize) -> &Path {
    let root = path.ancestors().nth(count);
    root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(Path::new(file_name(path)))
}
