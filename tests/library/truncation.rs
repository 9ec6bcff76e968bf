//! A truncated file, and the file that `cat` has appended to it.

use ngf2sgf::{Options, ParsedRecord, Reader, WarningKind};

use crate::outline;
use crate::support::*;

fn last_game(bytes: &[u8]) -> Option<ParsedRecord> {
    Reader::new(bytes, &Options::default()).last()?.ok()
}

/// Asserts that `second` converts as it does alone, except that its title may move to the notes.
#[track_caller]
fn assert_converts_after(truncated: &[u8], second: &[u8]) {
    let joined = [truncated, second].concat();
    let text = String::from_utf8_lossy(&joined);
    let alone = last_game(second).unwrap().record;
    let Some(mut found) = last_game(&joined) else { panic!("lost the last game of\n{text}") };
    if found.warnings.iter().any(|warning| warning.kind == WarningKind::Title) {
        let note = found.record.notes.remove(0);
        let title = alone.event.as_deref().unwrap_or_default();
        assert!(note.starts_with("Title: ") && note.ends_with(title), "{note} in\n{text}");
        assert_eq!(found.record.event, None);
        found.record.event.clone_from(&alone.event);
    }
    assert_eq!(found.record, alone, "\n{text}");
}

fn in_both_dialects(record: Ngf) -> [Ngf; 3] {
    let comments = ["GI2", "IDB[1] hm[EndTxt]", "IDB[2] two", "lines[EndTxt]"];
    [record.clone().gi(&comments), record.clone().gi(&["GI0"]), record]
}

#[test]
fn after_ngf_truncated_anywhere_the_next_title_is_right_or_moved_to_the_notes() {
    // The columns are the first letters of the titles, so a title can complete a move.
    let moves = "Bbg Wfh Baa W Bob Whf Bdd";
    let titles = ["Club night", "", "PM Cup", "Baduk", "GIants", "9x9 night", "2006 Cup", "A"];
    let seconds =
        titles.map(|title| in_both_dialects(ngf().with(EVENT, title).with(WHITE, "kite")));
    for first in in_both_dialects(ngf_of(moves)).map(|record| record.text()) {
        for (previous, line_end) in [("", "\n"), (&*ngf().text(), "\r\n")] {
            let first = first.replace('\n', line_end);
            // A shorter prefix looks like a caption, or like the start of a title.
            let min_length = if first.starts_with("GI") {
                first.find("\nGI").unwrap() + "\nGI".len()
            } else {
                first.find("\n19").unwrap() + "\n19".len() + line_end.len()
            };
            for at in min_length..=first.len() {
                for second in seconds.as_flattened() {
                    let truncated = previous.to_owned() + &first[..at];
                    assert_converts_after(truncated.as_bytes(), second.text().as_bytes());
                }
            }
        }
    }
}

#[test]
fn after_a_truncated_first_line_a_gi_record_still_converts() {
    for truncated in ["G", "Club ni"] {
        assert_converts_after(truncated.as_bytes(), ngf().gi(&["GI0"]).text().as_bytes());
    }
}

#[test]
fn after_gib_truncated_anywhere_the_next_record_converts() {
    let commented = gib().text + "\\RS\nnotes\n\\RE\n";
    for first in [commented, gib().short().text.replace('\n', "\r\n")] {
        for second in [gib(), gib().short()].map(|record| record.with("Club night", "Cup").text) {
            for at in 0..=first.len() {
                assert_converts_after(&first.as_bytes()[..at], second.as_bytes());
            }
        }
    }
}

#[test]
fn a_truncated_move_goes_to_the_notes_with_the_title_on_its_line() {
    let joined = ngf().take_lines(14).text() + "PMAD" + &ngf().with(EVENT, "Rated game").text();
    assert_eq!(outline(&joined), ["Club night/2 move-count@12", "/5 bad-title@15"]);
    assert_eq!(last_game(joined.as_bytes()).unwrap().record.notes[0], "Title: PMADRated game");
    // The header need not count the passes at the end.
    let joined = ngf().text() + "PMAGWA" + &ngf().text();
    assert_eq!(outline(&joined), ["Club night/5", "/5 bad-title@18"]);
    // These moves have lost their header too.
    let joined = ngf().without_header().text() + "PM" + &ngf().text();
    assert_eq!(outline(&joined), ["no-header@1", "/5 bad-title@6"]);
}

#[test]
fn the_end_of_a_complete_record_is_not_the_title_of_a_short_gi_header() {
    let complete = ngf().gi(&["GI1", "IDB[1] GI[EndTxt]"]).text();
    let joined = complete + &ngf().gi(&["GI0"]).without(4).text();
    assert_eq!(outline(&joined), ["Club night/5", "no-header@19"]);
}

#[test]
fn a_title_is_kept_if_it_cannot_continue_the_previous_record() {
    let complete = ngf().text();
    let truncated = ngf().take_lines(14).text();
    for (previous, title) in [
        (&*complete, "PM Cup"),
        (complete.trim_end(), "PM Cup"),
        (&complete, "19th Cup"),
        (&ngf_of("Bcc W Bdd").text(), "Pro league"),
        (&ngf().gi(&["GI0"]).text(), "Go night"),
        ("", "PM Cup"),
        (&truncated, "Rated game"),
        (&truncated, "Go night"),
        (&truncated, ""),
    ] {
        let joined = previous.to_owned() + &ngf().with(EVENT, title).text();
        assert_eq!(outline(&joined).pop(), Some(format!("{title}/5")), "{joined}");
    }
}

#[test]
fn a_record_below_a_caption_keeps_its_title() {
    let titles =
        ["19th Open", "1st Spring Cup", "9x9 night", "Pro league", "Go night", "Insei league"];
    let complete = ngf().text();
    let truncated = ngf().take_lines(14).text();
    let lacks_comments = ngf().gi(&["GI1"]).text();
    for previous in ["", &complete, &truncated, &lacks_comments] {
        for caption in ["My best game", "3", "19", "Round\n3", "GIANT win", "\n==> b.ngf <=="] {
            for title in titles {
                let record = ngf().with(EVENT, title);
                let joined = format!("{previous}{caption}\n{}", record.text());
                let found = last_game(joined.as_bytes()).unwrap();
                assert_eq!(found.record.event.as_deref(), Some(title), "{joined}");
                assert!(found.warnings.iter().all(|warning| warning.kind == WarningKind::Caption));
            }
        }
    }
}

#[test]
fn a_truncated_record_in_another_encoding_corrupts_no_name() {
    let first = encode(&ngf().gi(&["GI1", "IDB[1] 좋은 수입니다[EndTxt]"]).text(), "euc-kr");
    for second in in_both_dialects(ngf().with(WHITE, "红隼 1D")) {
        for at in first.len() - 24..first.len() {
            assert_converts_after(&first[..at], second.text().as_bytes());
        }
    }
    // Here the title is the only non-ASCII text.
    let second = encode(&ngf().with(EVENT, "바둑왕전").text(), "euc-kr");
    assert_converts_after((ngf().take_lines(14).text() + "PMA").as_bytes(), &second);
}
