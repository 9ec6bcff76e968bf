//! Inputs that would get the same output.

use crate::rerun::sgf_of;
use crate::support::*;
use crate::*;

#[test]
fn the_first_of_two_colliding_inputs_gets_the_output() {
    let dir = TestDir::new(&[
        ("a/x.ngf", &game("a")),
        ("b/x.ngf", &game("b")),
        ("b/x.txt", &game("text")),
    ]);
    let result = dir.run("a b -d out --force").exits(1).stderr_contains("naming a parent of both");
    result.stderr_contains("a/x.ngf and b/x.ngf both map to out/x.sgf");
    assert_eq!(events(&dir.read("out/x.sgf")), ["a"]);
    dir.run("b a/../b/x.txt --beside --force")
        .exits(1)
        .stderr_contains("is not converted; rename it")
        .stderr_contains("[output-collision]");
    assert_eq!(events(&dir.read("b/x.sgf")), ["b"]);
}

#[test]
fn an_output_stays_with_the_input_whose_game_it_has() {
    let gib = gib().text;
    let other = ngf_of("Baa").text();
    for edit in ["SZ[", "C[mine]SZ["] {
        for flags in ["", "--force"] {
            let dir = TestDir::new(&[("g.gib", &gib)]);
            dir.run(". --beside").exits(0);
            dir.write("g.sgf", dir.read("g.sgf").replace("SZ[", edit));
            dir.write("g.ngf", &other);
            dir.write("g.txt", &gib);
            let result =
                dir.run(&format!(". --beside --all {flags}")).exits(1).stderr_contains("2 failed");
            result
                .stderr_contains("so ./g.ngf is not converted; rename it")
                .stderr_contains("so ./g.txt is not converted");
            fs::rename(dir.path("g.ngf"), dir.path("h.ngf")).unwrap();
            dir.run(". --beside").exits(0).stderr_contains(": 1 ok");
            assert!(dir.read("g.sgf").contains(";B[cg]") && dir.read("h.sgf").contains(";B[aa]"));
        }
    }
    // If the output matches both inputs or neither, the NGF file has priority, and a backup comes
    // last.
    for existing in ["(;B[cg])", "(;B[aa])", ""] {
        let dir = TestDir::new(&[
            ("g.bak", &gib),
            ("g.gib", &gib),
            ("g.ngf", &game("a")),
            ("g.sgf", existing),
        ]);
        dir.run(". --beside --all")
            .exits(1)
            .stderr_contains("g.gib is not converted")
            .stderr_contains("g.bak is not converted");
        dir.run("g.bak g.gib --beside").exits(1).stderr_contains("g.bak is not converted");
    }
}

#[test]
fn an_input_that_is_named_twice_is_converted_once_for_each_output() {
    let dir = TestDir::new(&[("in/x.ngf", &game("x")), ("in/a/y.ngf", &game("y"))]);
    dir.run("in in/x.ngf ./in/a/y.ngf in/a/../x.ngf -d out")
        .exits(0)
        .stderr_contains("3 inputs: 3 ok");
    assert_eq!(dir.files("out"), ["a/y.sgf", "x.sgf", "y.sgf"]);
    dir.run("in/a/y.ngf in ./in --beside").exits(0).stderr_contains("2 inputs: 2 ok");
}

#[test]
fn the_input_that_best_matches_the_output_owns_it() {
    let own = ngf();
    let longer = ngf_of(&format!("{MOVES} Waa"));
    let existing = sgf_of(&own.text());
    let edited = existing.replace("SZ[", "C[mine]SZ[");
    let other_players = own.clone().with(WHITE, "kite").text();
    for (existing, earlier, owner) in [
        (&existing, other_players.clone(), own.text()),
        (&existing, longer.text(), own.text()),
        (&existing, own.text().repeat(2), own.text()),
        (&existing, other_players.clone(), longer.text()),
        (&existing, other_players.clone(), ngf_of("Baa").text() + &own.text()),
        (&existing, ngf_of("Bcg Wgc").text(), longer.clone().with(KOMI, 5).text()),
        (&existing, own.clone().with(KOMI, 5).text(), longer.text()),
        (&edited, other_players.clone(), own.clone().with(KOMI, 5).with(EVENT, "x").text()),
        (&sgf_of(&many_games(3000)), many_games(3000) + &other_players, many_games(3000)),
    ] {
        let dir =
            TestDir::new(&[("a/x.ngf", &earlier), ("b/x.ngf", &owner), ("c/x.ngf", &earlier)]);
        dir.write("out/x.sgf", existing);
        let result = dir
            .run("a b c ./a -d out -u")
            .exits(1)
            .stderr_contains("3 inputs")
            .stderr_contains("2 failed");
        result
            .stderr_contains("b/x.ngf and a/x.ngf both map")
            .stderr_contains("b/x.ngf and c/x.ngf both map");
        assert!([existing, &sgf_of(&owner)].contains(&&dir.read("out/x.sgf")));
    }
}

/// `ulimit -d` allows 24 MB, which is less than the size of the input.
#[cfg(target_os = "linux")]
#[test]
fn finding_the_owner_holds_no_input_in_memory() {
    let long = (ngf().text() + &" \n".repeat(10).replace(' ', &" ".repeat(60_000))).repeat(50);
    let dir = TestDir::new(&[("a/x.ngf", &game("a")), ("b/x.ngf", &long)]);
    dir.run("b -d out").exits(0);
    let result = shell(&dir, r#"ulimit -d 24000; "$0" a b -d out -j 1"#).exits(1);
    result.stderr_contains("so a/x.ngf is not converted").stderr_contains("1 unchanged");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a kernel that counts in /proc what a process reads"]
fn the_output_is_not_read_again_for_each_input() {
    let existing = sgf_of(&many_games(1000));
    let dir = TestDir::new(&[("out/x.sgf", &existing)]);
    for number in 0..100 {
        dir.write(format!("in/{number}/x.ngf"), game("a"));
    }
    // A shell's `rchar` includes the bytes that its finished children have read.
    let result = shell(&dir, r#""$0" in/*/x.ngf -d out; grep rchar /proc/$$/io"#)
        .stderr_contains("100 failed");
    let bytes = result.stdout.trim().strip_prefix("rchar: ").unwrap();
    assert!(bytes.parse::<usize>().unwrap() < 20 * existing.len(), "{bytes}");
}

#[test]
fn an_output_that_has_neither_game_goes_to_the_first_input() {
    let first = ngf().with(WHITE, "kite").text();
    for (existing, later) in
        [(String::new(), game_with_error()), (sgf_of(&ngf_of("Baa").text()), game("b"))]
    {
        let dir =
            TestDir::new(&[("a/x.ngf", &first), ("b/x.ngf", &later), ("out/x.sgf", &existing)]);
        dir.run("a b -d out").exits(1).stderr_contains("so b/x.ngf is not converted");
    }
}
