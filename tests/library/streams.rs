//! Where one record ends and the next begins.

use std::io::{self, BufReader, Read};

use ngf2sgf::{Options, Reader};

use crate::outline;
use crate::support::*;

fn titled(title: &str) -> Ngf {
    ngf().with(EVENT, title)
}

#[test]
fn any_two_records_can_be_concatenated() {
    let records = [
        (titled("A"), "A/5"),
        (titled(""), "/5"),
        (titled("19"), "19/5"),
        (titled("GIants"), "GIants/5"),
        (titled("PMasterGo"), "PMasterGo/5"),
        (titled("\u{feff}marked"), "marked/5"),
        (titled("name").with(WHITE, "PMABBREER"), "name/5"),
        (ngf_of("").with(EVENT, "none"), "none/0"),
        (ngf_of("Bcc").with(EVENT, "one"), "one/1"),
        (titled("old").gi(&["GI0"]), "old/5"),
        (titled("2006").gi(&["GI1", "IDB[1] a", "b[EndTxt]"]), "2006/5"),
        (ngf_of("").with(EVENT, "bare").gi(&["GI0"]), "bare/0"),
    ];
    for (first, first_outline) in &records {
        for (second, second_outline) in &records {
            let first = first.text();
            let second = second.text();
            let expected = [*first_outline, *second_outline];
            for separator in ["\n", "\r\n\n\n\n", "\n\x1a", ""] {
                // Digits joined to a count would form a different count.
                if separator.is_empty() && first.ends_with("0\n") && second.starts_with("19") {
                    continue;
                }
                let text = format!("{}{separator}{second}", first.trim_end());
                assert_eq!(outline(&text), expected, "{text}");
            }
        }
    }
}

#[test]
fn a_title_may_look_like_a_first_move() {
    assert_eq!(outline(titled("PMABBREER x").text().repeat(2)), ["PMABBREER x/5"; 2]);
}

#[test]
fn each_record_has_its_own_encoding() {
    let record = |title: &str, rank: &str, label| {
        encode(&titled(title).with(WHITE, format!("x {rank}")).text(), label)
    };
    let stream = [
        record("대국", "1단", "euc-kr"),
        record("対局", "1段", "sjis"),
        record("对局", "1段", "gbk"),
    ];
    assert_eq!(outline(stream.concat()), ["대국/5", "対局/5", "对局/5"]);
}

#[test]
fn a_utf16_file_in_mid_stream_is_an_error_of_its_own() {
    for label in ["utf-16le", "utf-16be"] {
        let utf16 = encode(&format!("\u{feff}{}", ngf().text()), label);
        let stream = [titled("A").text().into_bytes(), utf16, titled("Z").text().into_bytes()];
        assert_eq!(outline(stream.concat()), ["A/5", "other-format@18", "Z/5"]);
    }
}

#[test]
fn a_damaged_record_fails_alone() {
    let damaged = [
        (ngf().with(SIZE, 40), "bad-size@19"),
        (ngf().with(SIZE, "big"), "bad-size@19"),
        (ngf().with(HANDICAP, "?"), "bad-handicap@23"),
        (ngf().with(SIZE, "big").with(HANDICAP, "?"), "no-header@18"),
        (ngf().without(KOMI), "no-header@18"),
        (ngf().without(COUNT), "no-header@18"),
        (ngf_of("Bcc").without(KOMI), "no-header@18"),
        (ngf().without_header(), "no-header@18"),
        (ngf().gi(&["GI0"]).without(4), "no-header@18"),
        (ngf().insert(15, "lunch"), "bad-move@32"),
    ];
    for (record, error) in damaged {
        for last in [titled("Z"), titled("Z").with(SIZE, 9), titled("Z").gi(&["GI0"])] {
            let text = titled("A").text() + &record.text();
            assert_eq!(outline(&text), ["A/5", error], "{text}");
            let text = text + &last.text();
            assert_eq!(outline(&text), ["A/5", error, "Z/5"], "{text}");
        }
    }
}

#[test]
fn a_truncated_header_fails_alone() {
    for (lines, size) in (3..COUNT).flat_map(|lines| [(lines, 9), (lines, 19)]) {
        let text = titled("A").text() + &ngf().take_lines(lines).text();
        assert_eq!(outline(&text), ["A/5", "no-header@18"]);
        // The last line of the truncated header may be reported as a caption of the next record.
        let found = outline(text + &titled("Z").with(SIZE, size).text());
        assert_eq!(found[..2], ["A/5", "no-header@18"]);
        assert_eq!(found.last().unwrap().split(' ').next(), Some("/5"));
        assert!(found.last().unwrap().ends_with(&format!("bad-title@{}", 18 + lines)));
    }
}

#[test]
fn a_truncated_record_does_not_swallow_the_next() {
    let truncated_moves = titled("A").take_lines(14);
    let no_tail = titled("A").gi(&[]);
    let open_comment = titled("A").gi(&["GI1", "IDB[1] hm"]);
    for (first, expected, next) in [
        (truncated_moves, "A/2 move-count@12", "Z/5"),
        (no_tail, "A/5 comment-count@16", "Z/5"),
        (open_comment, "A/5 cut-comment@18", "/5 bad-title@19"),
    ] {
        assert_eq!(outline(first.text() + &titled("Z").text()), [expected, next]);
        assert_eq!(outline(first.text() + &titled("Z").gi(&["GI0"]).text()), [expected, "Z/5"]);
    }
}

#[test]
fn text_before_or_between_records_is_reported() {
    let record = titled("A").text();
    assert_eq!(outline(format!("{record}-- \nbye\n{record}")), ["A/5 trailing-text@18", "A/5"]);
    assert_eq!(outline(format!("(;SZ[9])\n{record}")), ["other-format@0", "A/5"]);
    assert_eq!(
        outline(record.clone() + &ngf_of("").with(SIZE, "big").text()),
        ["A/5", "bad-size@19"]
    );
    assert_eq!(outline(ngf().take_lines(5).text() + &record), ["no-header@1", "/5 bad-title@6"]);
}

struct FailingReader;

impl Read for FailingReader {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("unplugged"))
    }
}

#[test]
fn a_record_is_emitted_once_the_next_header_is_complete_and_a_read_error_ends_the_input() {
    let text = ngf().text() + &ngf().take_lines(COUNT).text();
    let mut reader =
        Reader::new(BufReader::new(text.as_bytes().chain(FailingReader)), &Options::default());
    assert_eq!(reader.next().unwrap().unwrap().record.moves.len(), 5);
    assert_eq!(reader.next().unwrap().unwrap_err().to_string(), "cannot read: unplugged");
    assert!(reader.next().is_none());
}
