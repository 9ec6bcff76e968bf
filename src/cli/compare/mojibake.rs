//! Tells whether two texts are the same bytes, read in two encodings.
//!
//! The bytes `C7 E5 B7 E7` are `清风` in GBK and `헌루` in CP949. SGF does not say which encoding its
//! input was read in, so each of ours is tried. Written in GBK, `清风` gives those bytes back, and
//! CP949 reads them as `헌루`. So CP949 explains a stored `清风` that is now `헌루`.

use ngf2sgf::Charset;

/// Each pair of encodings in which the same bytes are read as `old` and as `new`. A wrong encoding
/// may lose bytes, so either text may be the one that has them all.
pub(super) fn explaining_encodings(old: &str, new: &str) -> Vec<(Charset, Charset)> {
    if old.is_ascii() || new.is_ascii() {
        return Vec::new();
    }
    let from_new = misreadings(new, old).map(|(written_in, read_in)| (read_in, written_in));
    misreadings(old, new).chain(from_new).collect()
}

/// Each pair of encodings in which `text` can be written, and then be read as `other`.
fn misreadings(text: &str, other: &str) -> impl Iterator<Item = (Charset, Charset)> {
    // A wrong encoding turns some bytes into these, and the parser then replaces or drops them.
    let is_legible = |c: &char| !(c.is_whitespace() || c.is_control() || *c == '\u{fffd}');
    let encodings = || Charset::DETECTED.into_iter().map(|it| (it, it.encoding()));
    encodings().flat_map(move |(written_in, writer)| {
        let (bytes, _, is_lossy) = writer.encode(text);
        let others = encodings().filter(move |it| it.0 != written_in && !is_lossy);
        others.filter_map(move |(read_in, reader)| {
            let reading = reader.decode_without_bom_handling(&bytes).0;
            let is_other = reading.chars().filter(is_legible).eq(other.chars().filter(is_legible));
            is_other.then_some((written_in, read_in))
        })
    })
}
