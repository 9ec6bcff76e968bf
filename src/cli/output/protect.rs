//! Knows the files that nothing may overwrite: every input, and every `.ngf` and `.gib` file.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::OnceLock;

use ngf2sgf::Format;

use super::platform::is_disk_file;
use super::same_file::{FileId, Stream, fold_name, is_same_file};
use crate::cli::find::Input;
use crate::cli::paths::{
    file_name, format_from_extension, is_dash, is_file, is_symlink, is_windows_device, resolve,
};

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
    pub fn protection_of(&self, path: &Path) -> io::Result<Option<Protection>> {
        if !is_file(path)? {
            return Ok(None);
        }
        if self.is_input(FileId::of(path)?, Some(path))? {
            return Ok(Some(Protection::Input));
        }
        Ok(format_from_extension(path).or(format_from_extension(&target_of(path)?)).map(|format| {
            match format {
                Format::Gib => Protection::Gib,
                _ => Protection::Ngf,
            }
        }))
    }

    /// The same for the file behind standard output, as in `ngf2sgf a.ngf >> a.ngf`. After a single
    /// `>` the shell has emptied that file already, and there is nothing left to protect.
    pub fn protection_of_stdout(&self) -> io::Result<Option<Protection>> {
        let Some(stdout) = Stream::Stdout.as_file()? else { return Ok(None) };
        let is_input = is_disk_file(&stdout)?
            && stdout.metadata()?.len() > 0
            && self.is_input(FileId::of_open(&stdout)?, Stream::Stdout.path())?;
        Ok(is_input.then_some(Protection::Input))
    }

    fn is_input(&self, id: Option<FileId>, path: Option<&Path>) -> io::Result<bool> {
        let known = self.known.get_or_init(|| KnownInputs::of(self.inputs, self.list));
        if id.is_some_and(|id| known.ids.contains(&id)) {
            return Ok(true);
        }
        let Some(path) = path else { return Ok(false) };
        for input in known.by_name.get(&final_name(path)?).into_iter().flatten() {
            if is_same_file(input, path)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<'a> KnownInputs<'a> {
    /// An input that cannot be examined is known only by its name. It fails when it is read, and
    /// must not block the outputs of the others.
    fn of(inputs: &'a [Input], list: Option<&'a Path>) -> Self {
        let mut known = Self::default();
        let paths = inputs.iter().map(|input| &*input.path).chain(list);
        for path in paths.filter(|path| !is_windows_device(path)) {
            let (id, path) = if is_dash(path) {
                (Stream::Stdin.id(), Stream::Stdin.path())
            } else {
                (FileId::of(path), Some(path))
            };
            known.ids.extend(id.unwrap_or(None));
            if let Some(path) = path {
                let name = final_name(path).unwrap_or_else(|_| fold_name(file_name(path)).into());
                known.by_name.entry(name).or_default().push(path);
            }
        }
        known
    }
}

/// The [`fold_name`] name of the file that a path leads to through any links.
fn final_name(path: &Path) -> io::Result<OsString> {
    Ok(fold_name(file_name(&target_of(path)?)).into())
}

/// A path that ends in the same name as the file that `path` leads to.
fn target_of(path: &Path) -> io::Result<Cow<'_, Path>> {
    Ok(if is_symlink(path)? { resolve(path)?.into() } else { path.into() })
}
