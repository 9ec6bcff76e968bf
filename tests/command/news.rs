//! What standard error shows of a rerun.

use crate::*;

/// An input that warns in its first batch and in its last, at each of three sizes.
fn doubtful_inputs() -> [String; 3] {
    [0, 300, 5000].map(|count| doubtful_game() + &many_games(count) + &doubtful_game())
}

fn warnings(ran: &Ran) -> usize {
    ran.stderr.matches("[bad-komi]").count()
}

#[test]
fn warnings_are_told_only_when_an_output_is_written() {
    for text in doubtful_inputs() {
        let tree = Tree::of(&[("a.ngf", &text), ("b.ngf", &game("b"))]);
        let first = tree.run("a.ngf b.ngf --beside").exits(0).never_says("replaced");
        assert_eq!(warnings(&first), 2);
        tree.run(". --beside").has_no_news().says("2 unchanged").says(" 0 warnings");

        tree.write("b.ngf", game("b") + &game("more"));
        let ran =
            tree.run("a.ngf b.ngf --beside").exits(0).says("1 ok, 1 unchanged").says(" 0 warnings");
        assert!(ran.stderr.starts_with("b.ngf: note: replaced b.sgf\n2 inputs"), "{ran:?}");

        tree.write("a.ngf", text + &game("more"));
        let ran = tree.run("a.ngf b.ngf --beside").exits(0).says(" 2 warnings");
        let (told, _) = ran.stderr.split_once("a.ngf: note: replaced a.sgf\n").unwrap();
        assert!(first.stderr.starts_with(told) && warnings(&ran) == 2, "{ran:?}");
    }
}

#[test]
fn the_report_and_a_check_still_tell_all() {
    for text in doubtful_inputs() {
        let tree = Tree::of(&[("a.ngf", &text)]);
        tree.run("a.ngf --beside --report first").exits(0);
        tree.run("a.ngf --beside --report again").has_no_news();
        assert_eq!(tree.read("again"), tree.read("first").replace("\"ok\"", "\"unchanged\""));
        tree.run("a.ngf --beside --set GN=x -q --report replaced").succeeds_silently();
        assert_eq!(tree.read("replaced"), tree.read("first"));

        for flags in
            ["--beside --skip-existing", "--beside -f --set GN=x", "--beside -u --set GN=x"]
        {
            tree.run(&format!("a.ngf {flags}")).has_no_news();
        }
        for flags in ["--check", "--beside -f"] {
            assert_eq!(
                warnings(&tree.run(&format!("a.ngf {flags}")).exits(0).says(" 2 warnings")),
                2
            );
        }
        assert_eq!(warnings(&tree.run("a.ngf --beside --strict").exits(1)), 2);
    }
}

#[test]
fn an_input_that_fails_is_told_every_time_with_its_warnings() {
    for text in doubtful_inputs() {
        let tree = Tree::of(&[("a.ngf", &format!("{text}{}{text}", bad_game()))]);
        for _ in 0..2 {
            assert_eq!(warnings(&tree.run("a.ngf --beside").exits(1).says("[bad-size]")), 4);
        }
    }
}

#[test]
fn any_number_of_warnings_can_wait_for_the_end_of_their_input() {
    let tree = Tree::of(&[("a.ngf", &doubtful_game().repeat(8000))]);
    assert_eq!(warnings(&tree.run("a.ngf --beside").exits(0)), 8000);
    tree.run("a.ngf --beside").has_no_news();

    // With nowhere to keep them, they are told, and not lost.
    let mut command = tree.command("a.ngf -d out");
    command.envs(["TMPDIR", "TMP"].map(|name| (name, tree.path("gone"))));
    assert_eq!(warnings(&finish(command, "").exits(0).says(" 8000 warnings")), 8000);
}

#[test]
fn what_the_search_leaves_out_is_only_counted_when_there_is_no_news() {
    let tree = Tree::of(&[("in/a.ngf", &game("a")), ("in/b.zip", ""), ("empty/notes.txt", "")]);
    let ran = tree.run("in empty -d out").exits(0).says("empty: warning: found no file");
    ran.says("1 warning\npassed over 1 ZIP archive\n");
    tree.run("in empty -d out").has_no_news().says("0 warnings; passed over 1 ZIP archive\n");
    tree.run("in empty --check").says("empty: warning").says("\npassed over");
}
