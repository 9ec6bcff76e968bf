//! Telling an untouched output from an edited one. `fixtures/release-0.1.0` holds that release's
//! SGF.

use ngf2sgf::Options;
use ngf2sgf::stored::{Likeness, compare};

use crate::support::*;

fn likeness(ngf: &[u8], stored: &str, overrides: &[&str]) -> Likeness {
    let mut options = Options::default();
    options.overrides = overrides.iter().map(|text| text.parse().unwrap()).collect();
    let fresh = ngf2sgf::convert(ngf, &options).unwrap().sgf;
    compare(fresh.as_bytes(), stored.as_bytes(), &options).unwrap()
}

fn released(name: &str, stored: &str) -> (Vec<u8>, String) {
    let path = fixtures("release-0.1.0").into_iter().find(|it| it.ends_with(name)).unwrap();
    (std::fs::read(&path).unwrap(), std::fs::read_to_string(path.with_file_name(stored)).unwrap())
}

#[test]
fn the_first_release_is_known_with_or_without_rules() {
    let (ngf, plain) = released("right.ngf", "right.sgf");
    let (_, korean) = released("right.ngf", "right-korean.sgf");
    assert_eq!(likeness(&ngf, &plain, &[]), Likeness::Earlier);
    assert_eq!(likeness(&ngf, &korean, &[]), Likeness::Earlier);
    assert_eq!(likeness(&ngf, &korean, &["RU=Korean"]), Likeness::Earlier);
    assert_eq!(likeness(&ngf, &korean, &["RU=AGA"]), Likeness::Different);
    assert_eq!(likeness(&ngf, &plain, &["RU=AGA"]), Likeness::Different);
}

#[test]
fn what_the_first_release_misread_is_outdated_and_not_edited() {
    let (ngf, stored) = released("misread.ngf", "misread.sgf");
    assert_eq!(likeness(&ngf, &stored, &[]), Likeness::Outdated);
    let fresh = read_sgf(&ngf2sgf::convert(&ngf, &Options::default()).unwrap().sgf);
    for (old, new) in read_sgf(&stored).iter().zip(&fresh) {
        assert!(["PW", "RE", "KM"].iter().any(|id| old.get(id) != new.get(id)), "{old:?}");
    }
}

#[test]
fn any_edit_makes_it_different() {
    for (name, stored) in [("right.ngf", "right.sgf"), ("misread.ngf", "misread.sgf")] {
        let (ngf, stored) = released(name, stored);
        for (from, to) in [
            ("PB[marten]", "PB[martin]"),
            ("BR[3d]", "BR[4d]"),
            ("BR[3d]", ""),
            ("KM[6.5]", "KM[5.5]"),
            ("KM[6.5]", "KM[-6.5]"),
            ("RE[B+R]", "RE[W+R]"),
            ("RE[B+R]", "RE[B+T]"),
            ("RE[B+R]", "RE[?]"),
            ("RE[B+R]", "RE[B+R]GN[mine]"),
            ("SZ[19]", "SZ[19]\n"),
            ("resign!]", "resign!\nMine]"),
            (";W[gc]", ";W[gc]C[mine]"),
            (";W[gc]", ";W[gd]"),
            ("0.1.0", "0.2.0"),
        ] {
            assert!(stored.contains(from));
            assert_eq!(
                likeness(&ngf, &stored.replacen(from, to, 1), &[]),
                Likeness::Different,
                "{to}"
            );
        }
        for edited in
            [stored.clone() + "\n", stored.repeat(2), stored.trim_end().into(), String::new()]
        {
            assert_eq!(likeness(&ngf, &edited, &[]), Likeness::Different);
        }
    }
}
