//! Cuts an input into records, without decoding or parsing them.

use std::io::BufRead;

use super::charset::Charset;
use super::parse::RawRecord;
use super::scanner::Scanner;
use super::source::Source;
use crate::Error;

/// The unparsed records of an input, each as soon as the header after it has arrived.
///
/// The lower bound of `size_hint` is the number of records to be had without reading more.
///
/// ```
/// let input = "Rated game\n9\nheron 3D\notter 2D\n\n0\n0\n6\n\n\n\n0\n".repeat(3);
///
/// for raw in ngf2sgf::ngf::Splitter::new(input.as_bytes(), None) {
///     let raw = raw?;
///     let parsed = std::thread::spawn(move || raw.parse()).join().unwrap()?;
///     assert_eq!(parsed.record.white.name.as_deref(), Some("heron"));
/// }
/// # Ok::<(), ngf2sgf::Error>(())
/// ```
#[derive(Debug)]
pub struct Splitter<R> {
    /// `None` once the input has ended or been given up.
    source: Option<Source<R>>,
    scanner: Scanner,
}

impl<R: BufRead> Splitter<R> {
    /// Takes the same arguments as [`super::Reader::new`].
    pub fn new(input: R, charset: Option<Charset>) -> Self {
        Self { source: Some(Source::new(input, charset)), scanner: Scanner::new() }
    }
}

impl<R: BufRead> Iterator for Splitter<R> {
    type Item = Result<RawRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let scanner = &mut self.scanner;
        while scanner.pending.ready.is_empty() {
            let end = match self
                .source
                .as_mut()?
                .read_chunk(|chunk, charset| scanner.feed(chunk, charset))
            {
                Ok(true) => continue,
                Ok(false) => scanner.finish(),
                Err(error) => Err(error),
            };
            scanner.pending.ready.extend(end.err().map(Err));
            self.source = None;
        }
        scanner.pending.ready.pop_front()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let ready = self.scanner.pending.ready.len();
        (ready, self.source.is_none().then_some(ready))
    }
}
