//! Knows the files that nothing may overwrite: every input, and every `.ngf` and `.gib` file.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;

use ngf2sgf::Format;

use super::same_file::{FileId, Stream, are_one, folded};
use crate::cli::find::Input;
use crate::cli::paths::{file_name, format_of, is_dash, resolve};

/// Why not even `--force` replaces a file.
#[derive(Debug, thiserror::Error)]
pub enum Protection {
    #[error("is an input")]
    Input,
    #[error("is an NGF file")]
    Ngf,
    #[error("is a GIB file")]
    Gib,
    #[error("is not a regular file")]
    NotRegular,
}

pub struct ProtectedFiles<'a> {
    inputs: &'a [Input],
    /// The list of files is an input too.
    list: Option<&'a Path>,
    /// The ids and names of the inputs. They are looked up only when they are first needed.
    known: OnceLock<KnownInputs<'a>>,
}

#[derive(Default)]
struct KnownInputs<'a> {
    ids: HashSet<FileId>,
    /// The inputs by their folded names. Some disks have no ids, or give a file another id for each
    /// spelling of its name, and there an input is known only in this way.
    by_name: HashMap<OsString, Vec<&'a Path>>,
}

impl<'a> ProtectedFiles<'a> {
    pub fn new(inputs: &'a [Input], list: Option<&'a Path>) -> Self {
        Self { inputs, list, known: OnceLock::new() }
    }

    /// Why the file at `path` must not be written to. `None` if it may be.
    pub fn protection_of(&self, path: &Path) -> Option<Protection> {
        if !path.is_file() {
            return None;
        }
        if self.is_input(FileId::of(path), path) {
            return Some(Protection::Input);
        }
        let format = format_of(path).or_else(|| format_of(&resolve(path)))?;
        Some(if format == Format::Gib { Protection::Gib } else { Protection::Ngf })
    }

    /// The same for the file behind standard output, as in `ngf2sgf a.ngf >> a.ngf`. After a single
    /// `>` the shell has emptied that file already, and there is nothing left to protect.
    pub fn protection_of_stdout(&self) -> Option<Protection> {
        let file = Stream::Stdout.as_file().and_then(|file| file.metadata()).ok()?;
        (file.is_file()
            && file.len() > 0
            && self.is_input(Stream::Stdout.id(), Path::new("/dev/stdout")))
        .then_some(Protection::Input)
    }

    fn is_input(&self, id: Option<FileId>, path: &Path) -> bool {
        let known = self.known.get_or_init(|| {
            KnownInputs::of(self.inputs.iter().map(|input| input.path.as_path()).chain(self.list))
        });
        id.is_some_and(|id| known.ids.contains(&id))
            || known
                .by_name
                .get(&final_name(path))
                .is_some_and(|it| it.iter().any(|input| are_one(input, path)))
    }
}

impl<'a> KnownInputs<'a> {
    fn of(paths: impl Iterator<Item = &'a Path>) -> Self {
        let mut known = Self::default();
        for path in paths {
            let (id, path) = match is_dash(path) {
                true => (Stream::Stdin.id(), Path::new("/dev/stdin")),
                false => (FileId::of(path), path),
            };
            known.ids.extend(id);
            known.by_name.entry(final_name(path)).or_default().push(path);
        }
        known
    }
}

/// The [`folded`] name of the file that a path leads to through any links.
fn final_name(path: &Path) -> OsString {
    let target: Cow<'_, Path> = if path.is_symlink() { resolve(path).into() } else { path.into() };
    folded(file_name(&target)).into_owned()
}
