//! Any bytes give errors or valid SGF, however reads split them.

#![no_main]

use std::io::BufReader;

use ngf2sgf::stored::{Likeness, compare};
use ngf2sgf::{Options, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::default();
    let whole: Vec<_> = Reader::new(bytes, &options).collect();
    let in_pieces = BufReader::with_capacity(1 + bytes.len() % 29, bytes);
    assert_eq!(whole, Reader::new(in_pieces, &options).collect::<Vec<_>>());
    assert!(!whole.is_empty());

    for parsed in whole.into_iter().flatten() {
        assert!(parsed.warnings.iter().all(|warning| warning.line > 0));
        assert!(!parsed.warnings.iter().any(|warning| warning.message.contains(char::is_control)));
        assert_eq!(parsed.record.fingerprint().to_string().len(), 16);
        let nodes = parsed.record.moves.len() + 1;
        let sgf = ngf2sgf::mapper::to_sgf(parsed.record, &[]).to_string();
        let games = sgf_parse::go::parse(&sgf).expect(&sgf);
        assert_eq!((games.len(), games[0].main_variation().count()), (1, nodes), "{sgf}");
        games[0].validate().expect(&sgf);
        let stored = sgf.replacen("AP[ngf2sgf:", "AP[ngf2sgf:9", 1);
        assert_eq!(compare(sgf.as_bytes(), stored.as_bytes(), &options).unwrap(), Likeness::Same);
    }
});
