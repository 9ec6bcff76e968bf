//! Inputs that would get the same output.

use crate::rerun::sgf_of;
use crate::support::*;
use crate::*;

#[test]
fn of_two_inputs_for_one_output_the_first_gets_it() {
    let tree =
        Tree::of(&[("a/x.ngf", &game("a")), ("b/x.ngf", &game("b")), ("b/x.txt", &game("text"))]);
    let ran = tree.run("a b -d out --force").exits(1).says("name a directory above both");
    ran.says("a/x.ngf and b/x.ngf both map to out/x.sgf");
    assert_eq!(events(&tree.read("out/x.sgf")), ["a"]);
    tree.run("b a/../b/x.txt --beside --force")
        .exits(1)
        .says("is left out; rename it")
        .says("[output-collision]");
    assert_eq!(events(&tree.read("b/x.sgf")), ["b"]);
}

#[test]
fn an_output_stays_with_the_input_whose_game_it_has() {
    let (gib, other) = (gib().0, ngf_of("Baa").text());
    for edit in ["SZ[", "C[mine]SZ["] {
        for flags in ["", "--force"] {
            let tree = Tree::of(&[("g.gib", &gib)]);
            tree.run(". --beside").exits(0);
            tree.write("g.sgf", tree.read("g.sgf").replace("SZ[", edit));
            tree.write("g.ngf", &other);
            tree.write("g.txt", &gib);
            let ran = tree.run(&format!(". --beside --all {flags}")).exits(1).says("2 failed");
            ran.says("so ./g.ngf is left out; rename it").says("so ./g.txt is left out");
            fs::rename(tree.path("g.ngf"), tree.path("h.ngf")).unwrap();
            tree.run(". --beside").exits(0).says(": 1 ok");
            assert!(tree.read("g.sgf").contains(";B[cg]") && tree.read("h.sgf").contains(";B[aa]"));
        }
    }
    // If it has both games or neither, the NGF comes first, and a backup last.
    for stored in ["(;B[cg])", "(;B[aa])", ""] {
        let tree =
            Tree::of(&[("g.bak", &gib), ("g.gib", &gib), ("g.ngf", &game("a")), ("g.sgf", stored)]);
        tree.run(". --beside --all").exits(1).says("g.gib is left out").says("g.bak is left out");
        tree.run("g.bak g.gib --beside").exits(1).says("g.bak is left out");
    }
}

#[test]
fn an_input_that_is_named_twice_is_converted_once_for_each_output() {
    let tree = Tree::of(&[("in/x.ngf", &game("x")), ("in/a/y.ngf", &game("y"))]);
    tree.run("in in/x.ngf ./in/a/y.ngf in/a/../x.ngf -d out").exits(0).says("3 inputs: 3 ok");
    assert_eq!(tree.files("out"), ["a/y.sgf", "x.sgf", "y.sgf"]);
    tree.run("in/a/y.ngf in ./in --beside").exits(0).says("2 inputs: 2 ok");
}

#[test]
fn the_input_that_fits_the_output_best_owns_it() {
    let (own, longer) = (ngf(), ngf_of(&format!("{MOVES} Waa")));
    let stored = sgf_of(&own.text());
    let edited = stored.replace("SZ[", "C[mine]SZ[");
    let other_players = own.clone().with(WHITE, "kite").text();
    for (stored, earlier, owner) in [
        (&stored, other_players.clone(), own.text()),
        (&stored, longer.text(), own.text()),
        (&stored, own.text().repeat(2), own.text()),
        (&stored, other_players.clone(), longer.text()),
        (&stored, other_players.clone(), ngf_of("Baa").text() + &own.text()),
        (&stored, ngf_of("Bcg Wgc").text(), longer.clone().with(KOMI, 5).text()),
        (&stored, own.clone().with(KOMI, 5).text(), longer.text()),
        (&edited, other_players.clone(), own.clone().with(KOMI, 5).with(EVENT, "x").text()),
        (&sgf_of(&many_games(3000)), many_games(3000) + &other_players, many_games(3000)),
    ] {
        let tree = Tree::of(&[("a/x.ngf", &earlier), ("b/x.ngf", &owner), ("c/x.ngf", &earlier)]);
        tree.write("out/x.sgf", stored);
        let ran = tree.run("a b c ./a -d out -u").exits(1).says("3 inputs").says("2 failed");
        ran.says("b/x.ngf and a/x.ngf both map").says("b/x.ngf and c/x.ngf both map");
        assert!([stored, &sgf_of(&owner)].contains(&&tree.read("out/x.sgf")));
    }
}

/// The limit is 24 MB, and the input is longer.
#[cfg(target_os = "linux")]
#[test]
fn finding_the_owner_holds_no_input_in_memory() {
    let long = (ngf().text() + &" \n".repeat(10).replace(' ', &" ".repeat(60_000))).repeat(50);
    let tree = Tree::of(&[("a/x.ngf", &game("a")), ("b/x.ngf", &long)]);
    tree.run("b -d out").exits(0);
    let ran = shell(&tree, r#"ulimit -d 24000; "$0" a b -d out -j 1"#).exits(1);
    ran.says("so a/x.ngf is left out").says("1 unchanged");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a kernel that counts in /proc what a process reads"]
fn the_output_is_not_read_again_for_each_input() {
    let stored = sgf_of(&many_games(1000));
    let tree = Tree::of(&[("out/x.sgf", &stored)]);
    (0..100).for_each(|number| tree.write(format!("in/{number}/x.ngf"), game("a")));
    // A shell's count of the bytes that it has read includes those of its commands.
    let ran = shell(&tree, r#""$0" in/*/x.ngf -d out; grep rchar /proc/$$/io"#).says("100 failed");
    let bytes = ran.stdout.trim().strip_prefix("rchar: ").unwrap();
    assert!(bytes.parse::<usize>().unwrap() < 20 * stored.len(), "{bytes}");
}

#[test]
fn an_output_that_has_neither_game_goes_to_the_first_input() {
    let first = ngf().with(WHITE, "kite").text();
    for (stored, later) in [(String::new(), bad_game()), (sgf_of(&ngf_of("Baa").text()), game("b"))]
    {
        let tree = Tree::of(&[("a/x.ngf", &first), ("b/x.ngf", &later), ("out/x.sgf", &stored)]);
        tree.run("a b -d out").exits(1).says("so b/x.ngf is left out");
    }
}
