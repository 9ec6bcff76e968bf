//! Settles which file gets what, before anything is written.

use std::collections::HashMap;
use std::fs;
use std::io::Cursor;
use std::path::Path;

use ngf2sgf::{Format, Options};

use super::protect::ProtectedFiles;
use super::same_file::{NameCheck, are_one, folded};
use super::sink::{is_stdout, name_of};
use crate::cli::config::{Config, Destination};
use crate::cli::diagnostic::{Diagnostic, Trouble, UsageError};
use crate::cli::find::{Input, InputKind};
use crate::cli::paths::{
    file_name, format_of, is_dash, is_sgf_file, parent_of, printable, resolve,
};
use crate::cli::stored::{Comparison, compare};

/// Gives each input the path of its output, under `--out-dir` and `--beside`.
///
/// If several inputs would get the same output, one of them owns it and the others fail. If the
/// output has the games of one of them already, that one is the owner. An input that is only named
/// twice does not fail, but is dropped the second time.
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
    for (mut owner, mut other) in collisions(inputs) {
        if resolve(&inputs[owner].path) == resolve(&inputs[other].path) {
            inputs[other].output = None;
            continue;
        }
        let is_stored = |index: usize| is_in_its_output(&inputs[index], &config.options);
        if is_stored(other) && inputs[owner].output.is_some() && !is_stored(owner) {
            (owner, other) = (other, owner);
        }
        let Some(output) = inputs[other].output.take() else { continue };
        let [first, second] = [owner, other].map(|index| inputs[index].path.as_path());
        let advice = match parent_of(first) == parent_of(second) {
            true => "rename it",
            false => {
                "rename it, or keep their folders: name a directory above both, or list them with --files-from"
            }
        };
        let [first, second, output] = [first, second, &output].map(printable);
        let cause = format!("{first} and {second} both map to {output}, so {second} is left out");
        let why = Diagnostic::of(Trouble::OutputCollision, cause).advising(advice);
        inputs[other].kind = InputKind::Refused(why.into());
    }
    inputs.retain(|input| input.output.is_some() || matches!(input.kind, InputKind::Refused(_)));
}

/// Whether the input's output exists, and has its games in some state.
fn is_in_its_output(input: &Input, options: &Options) -> bool {
    use Comparison::{Empty, HasMore, NotSgf, OtherGame};
    let comparison = || {
        let output = input.output.as_deref().filter(|it| it.is_file() && !input.may_wait())?;
        let fresh = ngf2sgf::convert(&fs::read(&input.path).ok()?, options).ok()?;
        compare(Cursor::new(fresh.sgf), output, options).ok()
    };
    comparison().is_some_and(|it| !matches!(it, Empty | HasMore(_) | OtherGame | NotSgf))
}

/// Fails if the collection, the report or the index would overwrite a protected file, or would go
/// to the same file as another output of this run.
pub fn check_named_files(
    config: &Config,
    inputs: &[Input],
    protected: &ProtectedFiles<'_>,
) -> Result<(), UsageError> {
    let named: Vec<_> = config.named_files().collect();
    for (at, &(what, path)) in named.iter().enumerate() {
        let by_path = (!is_dash(path)).then(|| protected.objection(path)).flatten();
        let by_stream = || is_stdout(path).then(|| protected.objection_to_stdout())?;
        let is_json = at > 0 || config.collection().is_none();
        let by_name = (is_json && is_sgf_file(path)).then_some("is an SGF file");
        if let Some(why) = by_path.or_else(by_stream).or(by_name) {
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

/// Finds the inputs that would get the same output. Each pair is the index of the input that owns
/// an output, and the index of one that wants it too. For `a/x.ngf`, `y.ngf` and `b/x.ngf` under
/// `-d`, the only pair is `(0, 2)`.
///
/// The earlier input is the owner, except that `x.ngf` goes before `x.gib`, and that before any
/// other name, such as a backup's `x.bak`.
fn collisions(inputs: &[Input]) -> Vec<(usize, usize)> {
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
    let (mut names, mut collisions) = (NameCheck::default(), Vec::new());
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
                collisions.push((owner, index));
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
