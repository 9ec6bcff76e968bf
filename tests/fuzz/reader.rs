//! Any bytes produce errors or valid SGF, whatever the chunk size of the reads.
//!
//! It needs nightly Rust and `cargo install --locked cargo-fuzz`:
//!
//! ```sh
//! mkdir -p target/corpus
//! cargo +nightly fuzz run --fuzz-dir tests/fuzz/.package --sanitizer none reader \
//!     target/corpus fixtures/clean fixtures/damaged -- -max_total_time=900 -max_len=1500
//! ```

#![no_main]

use std::io::BufReader;

use ngf2sgf::record::{Color, Move};
use ngf2sgf::{Options, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::default();
    let at_once: Vec<_> = Reader::new(bytes, &options).collect();
    let chunked = BufReader::with_capacity(1 + bytes.len() % 29, bytes);
    assert_eq!(at_once, Reader::new(chunked, &options).collect::<Vec<_>>());
    assert!(!at_once.is_empty());

    for parsed in at_once.into_iter().flatten() {
        assert!(parsed.warnings.iter().all(|warning| warning.line > 0));
        assert!(!parsed.warnings.iter().any(|warning| warning.message.contains(char::is_control)));
        let mut longer = parsed.record.clone();
        longer.moves.push(Move { color: Color::Black, point: None });
        assert_eq!(longer.fingerprint(), parsed.record.fingerprint());
        let nodes = parsed.record.moves.len() + 1;
        let sgf = ngf2sgf::mapper::to_sgf(parsed.record, &options).to_string();
        let games = sgf_parse::go::parse(&sgf).expect(&sgf);
        assert_eq!((games.len(), games[0].main_variation().count()), (1, nodes), "{sgf}");
        games[0].validate().expect(&sgf);
    }
});
