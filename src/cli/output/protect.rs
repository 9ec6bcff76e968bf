//! Recognizes the files that must never be overwritten: the inputs, and any `.ngf` or `.gib` file.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;
use std::{fmt, io};

use ngf2sgf::Format;

use super::platform::is_disk_file;
use super::same_file::{FileId, fold_name, is_same_path};
use super::stdio::Stream;
use crate::cli::find::Input;
use crate::cli::paths::{
    file_name, format_from_extension, is_dash, is_file, is_symlink, is_windows_device, resolve,
};

/// A reason to keep a file, whatever it contains.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protection {
    Input,
    NgfFile,
    GibFile,
    NotRegularFile,
    ReadOnly,
    Symlink,
}

impl Protection {
    /// Returns whether `--force` replaces the file anyway.
    pub fn is_overridable(self) -> bool {
        matches!(self, Self::ReadOnly | Self::Symlink)
    }
}

/// Formats a predicate, such as `is read-only`.
impl fmt::Display for Protection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Input => "is an input",
            Self::NgfFile => "is an NGF file",
            Self::GibFile => "is a GIB file",
            Self::NotRegularFile => "is not a regular file",
            Self::ReadOnly => "is read-only",
            Self::Symlink => "is a symbolic link",
        })
    }
}

pub struct ProtectedFiles<'a> {
    inputs: &'a [Input],
    /// The list that `--files-from` names, which counts as an input too.
    file_list: Option<&'a Path>,
    /// Built on first use, because it needs a `stat` of every input.
    index: OnceLock<InputIndex<'a>>,
}

#[derive(Default)]
struct InputIndex<'a> {
    ids: HashSet<FileId>,
    /// The inputs by [`folded_target_name`]. Some filesystems have no inode numbers, or a different
    /// one for each spelling of a name, and there only the name identifies an input.
    by_name: HashMap<OsString, Vec<&'a Path>>,
}

impl<'a> ProtectedFiles<'a> {
    pub fn new(inputs: &'a [Input], file_list: Option<&'a Path>) -> Self {
        Self { inputs, file_list, index: OnceLock::new() }
    }

    /// Returns why the file at `path` must never be overwritten, or `None` if it may be.
    pub fn check_path(&self, path: &Path) -> io::Result<Option<Protection>> {
        if !is_file(path)? {
            return Ok(None);
        }
        if self.is_input(FileId::from_path(path)?, Some(path))? {
            return Ok(Some(Protection::Input));
        }
        let format = format_from_extension(path).or(format_from_extension(&follow_symlink(path)?));
        Ok(format.map(|format| match format {
            Format::Gib => Protection::GibFile,
            _ => Protection::NgfFile,
        }))
    }

    /// Checks whether standard output is appended to an input, as in `ngf2sgf a.ngf >> a.ngf`. With
    /// a single `>`, the shell has already truncated the file, so nothing is left to protect.
    pub fn check_stdout(&self) -> io::Result<Option<Protection>> {
        let Some(stdout) = Stream::Stdout.duplicate()? else { return Ok(None) };
        let is_input = is_disk_file(&stdout)?
            && stdout.metadata()?.len() > 0
            && self.is_input(FileId::from_file(&stdout)?, Stream::Stdout.path())?;
        Ok(is_input.then_some(Protection::Input))
    }

    fn is_input(&self, id: Option<FileId>, path: Option<&Path>) -> io::Result<bool> {
        let index = self.index.get_or_init(|| self.build_index());
        if id.is_some_and(|id| index.ids.contains(&id)) {
            return Ok(true);
        }
        let Some(path) = path else { return Ok(false) };
        for input in index.by_name.get(&folded_target_name(path)?).into_iter().flatten() {
            if is_same_path(input, path)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An input that cannot be examined is indexed only by its name. It fails when it is read, and
    /// must not block the outputs of the others.
    fn build_index(&self) -> InputIndex<'a> {
        let mut index = InputIndex::default();
        let paths = self.inputs.iter().map(|input| &*input.path).chain(self.file_list);
        for path in paths.filter(|path| !is_windows_device(path)) {
            let (id, path) = if is_dash(path) {
                (Stream::Stdin.file_id(), Stream::Stdin.path())
            } else {
                (FileId::from_path(path), Some(path))
            };
            if let Ok(Some(id)) = id {
                index.ids.insert(id);
            }
            if let Some(path) = path {
                let name =
                    folded_target_name(path).unwrap_or_else(|_| fold_name(file_name(path)).into());
                index.by_name.entry(name).or_default().push(path);
            }
        }
        index
    }
}

/// Returns the case-folded name of the file that `path` points to.
fn folded_target_name(path: &Path) -> io::Result<OsString> {
    Ok(fold_name(file_name(&follow_symlink(path)?)).into())
}

fn follow_symlink(path: &Path) -> io::Result<Cow<'_, Path>> {
    Ok(if is_symlink(path)? { resolve(path)?.into() } else { path.into() })
}
