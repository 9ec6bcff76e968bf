//! Telling an untouched output from an edited one.

use ngf2sgf::Options;
use ngf2sgf::stored::{Likeness, Standing, compare, examine};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::seeded;
use crate::support::*;

fn sgf_of(input: &str) -> String {
    ngf2sgf::convert(input.as_bytes(), &Options::default()).unwrap().sgf
}

fn standing(input: impl AsRef<[u8]>, stored: impl AsRef<[u8]>, overrides: &[&str]) -> Standing {
    let mut options = Options::default();
    options.overrides = overrides.iter().map(|text| text.parse().unwrap()).collect();
    let fresh = ngf2sgf::convert(input.as_ref(), &options).unwrap().sgf;
    examine(fresh.as_bytes(), stored.as_ref(), &options).unwrap()
}

fn differs_in(ids: &str) -> Standing {
    Standing::WithoutChecksum(ids.split_whitespace().map(String::from).collect())
}

#[test]
fn an_untouched_output_is_judged_by_its_games_and_moves() {
    let [none, two, five, other] =
        ["", "Bcg Wgc", MOVES, "Bcg Wcc"].map(|moves| ngf_of(moves).text());
    let renamed = ngf().with(WHITE, "a];B[aa])\\ 1D").text();
    let commented = ngf().gi(&["GI1", "IDB[1] x];W[aa])", "y[EndTxt]"]).text();
    for (stored, input, expected) in [
        (&five, &five, Standing::Same),
        (&two, &five, Standing::Replaceable),
        (&none, &five, Standing::Replaceable),
        (&renamed, &five, Standing::Replaceable),
        (&commented, &five, Standing::Replaceable),
        (&five, &(five.clone() + &two), Standing::Replaceable),
        (&five, &two, Standing::HasMore),
        (&other, &five, Standing::HasMore),
        (&(five.clone() + &two), &five, Standing::HasMore),
        (&(two.clone() + &five), &(five.clone() + &two), Standing::HasMore),
        (&five, &ngf().with(SIZE, 9).text(), Standing::HasMore),
        (&none, &ngf_of("").with(HANDICAP, 2).text(), Standing::HasMore),
    ] {
        assert_eq!(standing(input, sgf_of(stored), &[]), expected, "{stored}{input}");
        let is_whole = stored == &renamed || stored == &commented;
        assert_eq!(
            standing(input, of_other_release(&sgf_of(stored)), &[]),
            if is_whole { Standing::OfOtherRelease } else { expected }
        );
    }
}

#[test]
fn one_edited_game_makes_the_whole_file_edited() {
    let (input, short) = (ngf().text().repeat(2), sgf_of(&ngf_of("Bcg").text()));
    // This edit happens to give what the input gives now.
    let corrected = sgf_of(&ngf().with(WHITE, "falcons 4D*").text()).replace("falcons", "kestrel");
    assert_eq!(standing(&input, corrected.repeat(2), &[]), Standing::Same);
    for stored in [corrected + &short, short.clone() + "\n", short.repeat(3) + "(;)", String::new()]
    {
        assert_eq!(standing(&input, &stored, &[]), Standing::Edited, "{stored}");
    }
}

#[test]
fn an_output_without_a_checksum_is_known_by_its_layout_and_its_moves() {
    for (input, stored, overrides, expected) in [
        ("right", "right-0.3.0", &[][..], Standing::Same),
        ("right", "right-0.3.0", &["GN=x"], Standing::OfOtherRelease),
        ("black-first", "black-first-0.3.0", &[], Standing::OfOtherRelease),
        ("black-first", "black-first-0.2.0", &[], differs_in("PL")),
        ("right", "right-0.2.0", &[], Standing::Same),
        ("right", "right-0.2.0", &["GN=x", "RU=AGA"], differs_in("GN RU")),
        ("right", "right-0.1.0", &[], differs_in("")),
        ("right", "right-0.1.0", &["RU=AGA"], differs_in("RU")),
        ("right", "right-0.1.0-korean", &["RU=Korean"], Standing::Same),
        ("right", "right-0.1.0-korean", &[], differs_in("RU")),
        ("misread", "misread-0.1.0", &[], differs_in("GC KM PW RE WR")),
    ] {
        let [input, stored] =
            [format!("{input}.ngf"), format!("{stored}.sgf")].map(|it| released(&it));
        assert_eq!(standing(input, stored, overrides), expected);
    }
    for name in ["right-0.1.0.sgf", "right-0.2.0.sgf"] {
        let (input, stored) = (released("right.ngf"), String::from_utf8(released(name)).unwrap());
        for (from, to, expected) in [
            ("PB[marten]", "PB[martin]", differs_in("PB")),
            ("RE[B+R]", "RE[W+R]", differs_in("RE")),
            ("半决赛", "决赛", differs_in("C")),
            ("\nC[半决赛]", "", Standing::Edited),
            ("SZ[19]", "SZ[19]\n", Standing::Edited),
            ("SZ[19]", "SZ[13]", Standing::Edited),
            ("RE[B+R]", "RE[B+R]ST[2]", Standing::Edited),
            ("\nWR", "WR", Standing::Edited),
            (";W[gc]", ";W[gc]C[mine]", Standing::Edited),
            (";W[gc]", ";W[gc]GN[mine]", Standing::Edited),
            (";W[gc]", ";W[gd]", Standing::Edited),
            (";W[gc]", "", Standing::Edited),
        ] {
            assert_eq!(standing(&input, stored.replacen(from, to, 1), &[]), expected, "{to}");
        }
        let first_game = &stored[..stored.find(")\n").unwrap() + 2];
        for edited in [&(stored.clone() + "\n"), &stored.repeat(2), first_game] {
            assert_eq!(standing(&input, edited, &[]), Standing::Edited);
        }
    }
}

#[test]
fn the_brief_comparison_keeps_its_four_answers() {
    for (input, stored, expected) in [
        ("right.ngf", "right-0.2.0.sgf", Likeness::Same),
        ("right.ngf", "right-0.1.0.sgf", Likeness::Earlier),
        ("misread.ngf", "misread-0.1.0.sgf", Likeness::Outdated),
        ("right.ngf", "misread-0.1.0.sgf", Likeness::Different),
    ] {
        let options = Options::default();
        let fresh = ngf2sgf::convert(&released(input), &options).unwrap().sgf;
        assert_eq!(compare(fresh.as_bytes(), &released(stored)[..], &options).unwrap(), expected);
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// `tests/command/update.rs` shows that `--update` keeps an edited file.
    #[test]
    fn a_byte_that_is_changed_added_or_removed_outside_ap_is_an_edit(
        at in any::<Index>(),
        removed in 0..2_usize,
        added in proptest::option::of(any::<u8>()),
    ) {
        let commented = ngf().gi(&["GI1", "IDB[2] 好 [a]\\[EndTxt]"]).text();
        let untouched = sgf_of(&(ngf_of("Bcg Wgc").text() + &commented));
        let input = ngf().text() + &commented;
        let edited = with_byte_edited(&untouched, at.index(untouched.len() + 1), removed, added);
        prop_assert_eq!(standing(&input, &untouched, &[]), Standing::Replaceable);
        if let Some(edited) = edited {
            prop_assert_eq!(standing(&input, edited, &[]), Standing::Edited);
        }
    }
}
