use std::io::{self, BufReader, Read};

use ngf2sgf::{Options, Reader};

use crate::outline;
use crate::support::*;

const GOOD: &str = "Club night/5";

#[test]
fn a_line_may_have_64_kib() {
    let with_line_length =
        |bytes| ngf().text() + &ngf().insert(15, &" ".repeat(bytes)).text() + &ngf().text();
    assert_eq!(outline(with_line_length(65_536)), [GOOD; 3]);
    assert_eq!(outline(with_line_length(65_537)), [GOOD, "limit-exceeded@32"]);
}

#[test]
fn a_record_may_have_10_000_moves() {
    let with_moves = |extra| ngf_of(&("B W ".repeat(5000) + extra)).text() + &ngf().text();
    assert_eq!(outline(with_moves("")), ["Club night/10000", GOOD]);
    assert_eq!(outline(with_moves("B")), ["limit-exceeded@10013"]);
}

#[test]
fn a_record_may_have_1_mib() {
    let record = ngf().text();
    let (header, moves) = record.split_at(record.find("PMAB").unwrap());
    let with_size =
        |bytes: usize| format!("{header}{}{moves}{record}", "\n".repeat(bytes - record.len()));
    assert_eq!(outline(with_size(1 << 20)), [GOOD; 2]);
    assert_eq!(outline(with_size((1 << 20) + 2)), ["limit-exceeded@1"]);
}

struct Endless {
    bytes: std::iter::Cycle<std::vec::IntoIter<u8>>,
}

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        buffer.fill_with(|| self.bytes.next().unwrap());
        Ok(buffer.len())
    }
}

#[test]
fn endless_input_is_refused() {
    let record = ngf().take_lines(15).text();
    for (start, repeated, cause) in [
        ("", "\0", "64 KiB"),
        ("", "just some words over and over\n", "no header"),
        ("", "PMABBCCCC\nPMACWDDDD\nPMADBEEEE\n", "no header"),
        (&*record, "just some words over and over\n", "1 MiB"),
        (&*record, "PMZZBAAAA\n", "10,000 moves"),
    ] {
        let input =
            start.as_bytes().chain(Endless { bytes: Vec::from(repeated).into_iter().cycle() });
        let errors: Vec<_> = Reader::new(BufReader::new(input), &Options::default())
            .map(Result::unwrap_err)
            .collect();
        assert!(matches!(&errors[..], [error] if error.message.contains(cause)), "{errors:?}");
    }
}

#[test]
fn a_complete_record_survives_oversized_junk_after_it() {
    for junk in ["x".repeat(70_000), "words\n".repeat(200_000), "\n".repeat(5 << 20)] {
        let found = outline(ngf().text() + &junk);
        assert!(found.len() == 2 && found[0] == GOOD && found[1].starts_with("limit"), "{found:?}");
    }
}
