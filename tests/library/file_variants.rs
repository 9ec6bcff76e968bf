//! Line endings, BOMs, whitespace and other changes that editors, mail and other systems make to a
//! file.

use ngf2sgf::Options;

use crate::support::*;
use crate::{convert, convert_bytes, convert_clean, error_of};

fn variants(text: &str) -> Vec<Vec<u8>> {
    let each_line = |before: &str, after: &str| {
        text.lines().flat_map(|line| [before, line, after]).collect::<String>()
    };
    let lower_moves = text.lines().map(|line| {
        if line.starts_with("PM") { line.to_lowercase() + "\n" } else { format!("{line}\n") }
    });
    let with_bom = format!("\u{feff}{text}");
    let texts = [
        each_line("", "\r\n"),
        each_line("", "\r"),
        each_line("", "\r\r\n"),
        each_line("", "\n\n"),
        each_line("", "\r\r"),
        each_line("", "\r\n \r\n"),
        each_line("\t ", "  \n"),
        each_line("\u{a0}", "\u{3000}\n"),
        each_line("", "\0\0\n"),
        text.replacen('\n', "\r", 3).replacen('\n', "\r\n", 7),
        text.trim_end().into(),
        format!("\n \n\n{text}\n\n"),
        format!("{text}\x1a"),
        format!("{}\x1a\0\0", text.trim_end()),
        text.replace(' ', "\u{a0}"),
        lower_moves.collect(),
        with_bom.clone(),
    ];
    let utf16 = ["utf-16le", "utf-16be"].map(|label| encode(&with_bom, label));
    texts.into_iter().map(String::into_bytes).chain(utf16).collect()
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    for record in [
        ngf(),
        ngf_of(""),
        ngf().with(EVENT, "").with(PLACE, ""),
        ngf().with(DATE, "20190412").with(BLACK, 9),
        ngf().with(WHITE, "솔개 3단").with(RESULT, "흑 불계승"),
        ngf().gi(&["GI1", "IDB[2] one", "", "two[EndTxt]"]),
    ] {
        let expected = convert_clean(&record);
        for bytes in variants(&record.text()) {
            let (game, warnings) = convert_bytes(&bytes);
            assert_eq!(
                (&game, warnings),
                (&expected, vec![]),
                "{:?}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn a_legacy_no_break_space_triggers_no_encoding_guess() {
    let bytes = encode(&ngf().text().replace(' ', "\u{a0}"), "windows-1252");
    assert_eq!(convert_bytes(bytes), convert(&ngf()));
}

#[test]
fn blank_lines_may_stand_between_any_two_lines() {
    for line in 3..=18 {
        assert_eq!(
            convert_clean(&ngf().insert(line, "").insert(line, " ")),
            convert_clean(&ngf()),
            "{line}"
        );
    }
    assert_eq!(convert_bytes(ngf().text().replace('\n', "\n\n\n")), convert(&ngf()));
}

#[test]
fn a_blank_line_below_the_title_is_ambiguous() {
    assert_eq!(
        convert(&ngf().insert(2, "")),
        (convert_clean(&ngf()), vec![("ambiguous-header", 1)])
    );
}

/// Without its title, and with the blank line as a field, this header has White's name as its size.
#[test]
fn a_blank_line_is_ambiguous_if_the_header_almost_reads_as_well_with_it() {
    let named = |name| ngf().with(WHITE, name);
    let expected = (convert_clean(&named(9)), vec![("ambiguous-header", 1)]);
    assert_eq!(convert(&named(9).insert(COUNT, "")), expected);
    assert_eq!(convert_clean(&named(40).insert(DATE, "")), convert_clean(&named(40)));
}

#[test]
fn a_caption_warns_and_changes_nothing() {
    for record in [ngf(), ngf().with(EVENT, ""), ngf().gi(&["GI0"])] {
        let captioned = record.clone().insert(1, "").insert(1, "From my notebook");
        assert_eq!(convert(&captioned), (convert_clean(&record), vec![("caption", 1)]));
    }
}

#[test]
fn line_numbers_are_right_for_every_line_ending() {
    for end in ["\n", "\r", "\r\n", "\r\r\n"] {
        let text = ngf().with(EVENT, "").with(16, "PMAEXDDDD").text().replace('\n', end);
        assert_eq!(error_of(text).line, Some(16), "{end:?}");
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    let long_sgf = format!("(;FF[4]{})", ";B[aa]".repeat(20_000));
    let stored_zip = [b"PK\x03\x04\n", ngf().text().as_bytes()].concat();
    let tar = [&b"a.ngf"[..], &[0; 252], b"ustar", &[0; 250], ngf().text().as_bytes()].concat();
    for (bytes, name) in [
        (&b""[..], "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\xef\xbb\xbf\n( ;SZ[9])", "SGF"),
        (long_sgf.as_bytes(), "SGF"),
        (b"[Header]\r\nLang=JP\r\n", "UGF"),
        (b"<HTML><title>404</title>", "HTML"),
        (&stored_zip, "ZIP"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (&tar, "tar archive"),
        (b"\xfd7zXZ\0\0", "xz"),
        (b"7z\xbc\xaf\x27\x1c", "7z"),
        (b"Rar!\x1a\x07\x01\0", "RAR"),
        (b"(\nTE[Cup]\n;B[pd])\n", "SGF"),
        (b"(TE[Cup];B[pd])\n", "SGF"),
        (b"shopping list\nmilk\n", "no complete header"),
        (b"(see the other file)\n", "no complete header"),
    ] {
        let ngf2sgf::Error { kind, message, .. } = error_of(bytes);
        assert!(message.contains(name), "{message}");
        let says_what_to_do = message.contains("unpack it") || message.contains("; open it");
        assert_eq!(says_what_to_do, kind.code() == "other-format", "{message}");
    }
    assert_eq!(error_of("").message, "the input is empty");
    for text in ["ERROR: no such game\n", "[대회명 \"장기\"]\n1. 79졸78 2. 02마83\n"] {
        assert!(error_of(text).message.ends_with("expected a Go record in NGF or GIB"), "{text}");
    }
    assert!(error_of(ngf().without(KOMI).text()).message.contains("twelve lines"));
    assert_eq!(convert_clean(&ngf().with(EVENT, "(;-) <html>")).get("EV"), Some("(;-) <html>"));
}

#[test]
fn binary_data_is_never_a_title() {
    for data in ["a.ngf\0\0\x000644\0", "x\x01\x02y\x03z"] {
        let (game, warnings) = convert_bytes(data.to_owned() + &ngf().text());
        assert_eq!((game.get("EV"), warnings), (None, vec![("caption", 1)]));
    }
}

#[test]
fn utf16_without_a_bom_needs_an_explicit_encoding() {
    // Every number in this header has one digit, so it looks like a header even with its zeros.
    let small = ngf().with(SIZE, 9).with(EVENT, "").with(WHITE, "솔개").with(BLACK, "수달");
    let small = small.with(PLACE, "기원").with(DATE, "").with(MAIN_TIME, 0).with(RESULT, "");
    for text in [ngf().text(), small.text(), ngf().with(EVENT, "솔".repeat(200)).text(), gib().text]
    {
        for label in ["utf-16le", "utf-16be"] {
            let bytes = encode(&text, label);
            assert_eq!(crate::outline(&bytes), ["other-format@0"], "{text}");
            assert!(crate::error_of(&bytes).message.contains("without a byte order mark"));
            let mut options = Options::default();
            options.charset = label.parse().ok();
            let sgf = |bytes: &[u8], options| ngf2sgf::convert(bytes, options).unwrap().sgf;
            assert_eq!(sgf(&bytes, &options), sgf(text.as_bytes(), &Options::default()));
        }
    }
}
