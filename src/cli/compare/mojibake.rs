//! Tells whether two texts are the same bytes decoded with two different encodings.
//!
//! The bytes `C7 E5 B7 E7` are `清风` in GBK and `헌루` in CP949. SGF does not record which encoding its
//! input had, so every pair of ours is tried: encoding `清风` as GBK restores those bytes, and CP949
//! decodes them as `헌루`. So GBK and CP949 explain an old `清风` that is now `헌루`.

use ngf2sgf::Charset;

/// The encodings with which the same bytes decode to an old and to a new text.
pub(super) struct EncodingPair {
    pub old: Charset,
    pub new: Charset,
}

/// Returns every pair of encodings that explains the two texts.
pub(super) fn explaining_encodings(old: &str, new: &str) -> Vec<EncodingPair> {
    let mut pairs = Vec::new();
    if old.is_ascii() || new.is_ascii() {
        return pairs;
    }
    // Decoding with the wrong encoding can lose bytes, so only one of the texts may restore them.
    pairs.extend(transcodings(old, new).map(|(old, new)| EncodingPair { old, new }));
    pairs.extend(transcodings(new, old).map(|(new, old)| EncodingPair { old, new }));
    pairs
}

/// Returns each `(encoder, decoder)` such that `source`, once encoded and decoded, becomes `target`.
fn transcodings(source: &str, target: &str) -> impl Iterator<Item = (Charset, Charset)> {
    // The wrong encoding turns some bytes into these characters, which the parser replaces or drops.
    let is_legible =
        |c: &char| !(c.is_whitespace() || c.is_control() || *c == char::REPLACEMENT_CHARACTER);
    Charset::DETECTED.into_iter().flat_map(move |encoder| {
        let (bytes, _, is_lossy) = encoder.encoding().encode(source);
        let gives_target = move |decoder: &Charset| {
            let (decoded, _) = decoder.encoding().decode_without_bom_handling(&bytes);
            decoded.chars().filter(is_legible).eq(target.chars().filter(is_legible))
        };
        let decoders =
            Charset::DETECTED.into_iter().filter(move |&decoder| decoder != encoder && !is_lossy);
        decoders.filter(gives_target).map(move |decoder| (encoder, decoder))
    })
}
