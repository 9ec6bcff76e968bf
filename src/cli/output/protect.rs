//! Knows the files that nothing may overwrite: every input, and every `.ngf` file.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use super::file_id::{FileId, Stream};
use crate::cli::input::{Input, InputKind};
use crate::cli::paths::{format_of, resolve};

pub struct ProtectedFiles<'a> {
    inputs: &'a [Input],
    /// Gathered only when there is a file to replace.
    ids: OnceLock<HashSet<FileId>>,
}

impl<'a> ProtectedFiles<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        Self { inputs, ids: OnceLock::new() }
    }

    /// Why the file at `path` must not be written to, if so.
    pub fn objection(&self, path: &Path) -> Option<&'static str> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file);
        if metadata.is_some() && FileId::of(path).is_some_and(|id| self.is_input(&id)) {
            Some("is an input")
        } else {
            let format =
                metadata.and_then(|_| format_of(path).or_else(|| format_of(&resolve(path))))?;
            Some(if format == ngf2sgf::Format::Ngf { "is an NGF file" } else { "is a GIB file" })
        }
    }

    pub fn is_input(&self, id: &FileId) -> bool {
        let id_of = |input: &Input| match input.kind {
            InputKind::Stdin => FileId::of_stream(Stream::Stdin).map(|(id, _)| id),
            _ => FileId::of(&input.path),
        };
        self.ids.get_or_init(|| self.inputs.iter().filter_map(id_of).collect()).contains(id)
    }
}
