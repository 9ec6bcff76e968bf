//! Text encodings: their labels, and which one a record is in.

mod decode;
mod detect;
mod guess;
mod label;
mod utf8;

pub use decode::{DecodedLine, Role, Sample};
pub use detect::{CharsetHints, decode_record};
pub use label::{Charset, UnknownCharset};
