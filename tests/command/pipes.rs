//! Live and closed pipes. The deadline only keeps a failing test from hanging.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::*;

fn start(tree: &Tree, arguments: &str) -> Child {
    tree.command(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn within_deadline<T: Send + 'static>(wait: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(wait()));
    receiver.recv_timeout(Duration::from_secs(120)).unwrap()
}

#[test]
fn a_game_is_passed_on_as_soon_as_the_next_header_has_arrived() {
    for (jobs, line_end) in [("-j 1", "\n"), ("-j 3", "\r\n"), ("-j 3", "\r")] {
        let tree = Tree::of(&[]);
        let mut child = start(&tree, jobs);
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let header = ngf().first(support::COUNT).text().replace('\n', line_end);
        let moves = ngf().text().replace('\n', line_end)[header.len()..].to_owned();
        let last_lines = within_deadline(move || {
            let mut ends = BufReader::new(stdout)
                .lines()
                .map(Result::unwrap)
                .filter(|line| line.ends_with(')'));
            stdin.write_all(header.as_bytes()).unwrap();
            let mut round = || {
                stdin.write_all((moves.clone() + &header).as_bytes()).unwrap();
                ends.next().unwrap()
            };
            [(); 4].map(|()| round())
        });
        assert_eq!(last_lines, [";B[cg];W[gc];B[gg];W[cc];B[ee])"; 4]);
        child.wait().unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_long_output_goes_to_the_disk_before_its_input_ends() {
    let tree = Tree::of(&[]);
    shell(&tree, "mkfifo a.ngf").exits(0);
    let mut child = start(&tree, "a.ngf -d out");
    let mut input = fs::File::create(tree.path("a.ngf")).unwrap();
    let games = many_games(5000);
    // Each round is more than a megabyte of SGF.
    assert!((0..20).any(|_| {
        input.write_all(games.as_bytes()).unwrap();
        !tree.files("out").is_empty()
    }));
    drop(input);
    assert!(child.wait().unwrap().success());
    assert_eq!(tree.files("out"), ["a.sgf"]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly_with_the_status_so_far() {
    for (first, code, messages) in [(game("a"), 0, 0), (bad_game(), 1, 1)] {
        let tree = Tree::of(&[("a.ngf", &first), ("z.ngf", &bad_game())]);
        let mut child = start(&tree, "a.ngf - z.ngf -j 2");
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        stdin.write_all(many_games(2).as_bytes()).unwrap();
        BufReader::new(stdout)
            .lines()
            .map(Result::unwrap)
            .find(|line| line.contains("EV[g0]"))
            .unwrap();
        // The input stays open, so only the closed output can end the run.
        let output = within_deadline(move || {
            while stdin.write_all(game("more").as_bytes()).is_ok() {}
            child.wait_with_output().unwrap()
        });
        assert_eq!((output.status.code(), output.stderr.lines().count()), (Some(code), messages));
    }
}

/// A command whose standard output and error both go to a pipe that nobody reads any more.
fn unread(tree: &Tree, arguments: &str) -> Child {
    let (reader, mut writer) = std::io::pipe().unwrap();
    drop(reader);
    // Another test's child holds the reader for a moment if it was just starting.
    while writer.write_all(b" ").is_ok() {}
    let mut command = tree.command(arguments);
    command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
    command.spawn().unwrap()
}

#[test]
fn a_check_that_nobody_reads_ends_and_fails() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    for arguments in ["--check -", "--check --report - a.ngf -", "--check --index -"] {
        let mut child = unread(&tree, arguments);
        let mut stdin = child.stdin.take().unwrap();
        let status = within_deadline(move || {
            while stdin.write_all(doubtful_game().as_bytes()).is_ok() {}
            child.wait().unwrap()
        });
        assert_eq!(status.code(), Some(1), "{arguments}");
    }
    tree.write("b.ngf", doubtful_game());
    assert_eq!(unread(&tree, "--check b.ngf a.ngf").wait().unwrap().code(), Some(1));
    assert_eq!(unread(&tree, "--check a.ngf b.ngf").wait().unwrap().code(), Some(0));
}

#[test]
fn files_are_still_written_when_nobody_reads_the_messages() {
    for (arguments, last) in [
        (". -d out", "out/z.sgf"),
        (". --beside --report -", "z.sgf"),
        (". --check --report report", "report"),
    ] {
        let tree = Tree::of(&[("a.ngf", &bad_game()), ("z.ngf", &game("z"))]);
        assert_eq!(unread(&tree, arguments).wait().unwrap().code(), Some(1));
        assert!(tree.read(last).contains(if last == "report" { "z.ngf" } else { "EV[z]" }));
    }
}

#[test]
fn a_run_that_is_cut_off_leaves_the_report_and_the_index_as_they_were() {
    for flag in ["--report", "--index"] {
        let tree = Tree::of(&[("a.ngf", &game("a")), ("b.ngf", &many_games(900))]);
        assert_eq!(unread(&tree, &format!(". {flag} rows")).wait().unwrap().code(), Some(1));
        assert_eq!(tree.files("."), ["a.ngf", "b.ngf"]);

        tree.run(&format!(". {flag} rows")).exits(0);
        let whole = tree.read("rows");
        let mut child = start(&tree, &format!(". {flag} rows"));
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(said, "ngf2sgf: error: rows is not written, because the run was cut off\n");
        assert_eq!((output.status.code(), tree.read("rows")), (Some(1), whole));
        assert_eq!(tree.files(".").len(), 3);
    }
}

#[test]
fn rows_that_nobody_reads_fail_a_run_that_is_otherwise_whole() {
    for arguments in ["--beside --report -", "-o all.sgf --index -", "--check --report -"] {
        let tree = Tree::of(&[("a.ngf", &game("a"))]);
        assert_eq!(unread(&tree, &format!("a.ngf {arguments}")).wait().unwrap().code(), Some(1));
        assert_eq!(tree.files(".").len(), if arguments.contains("check") { 1 } else { 2 });
    }
}
