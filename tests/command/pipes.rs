//! Open and closed pipes. The timeout only keeps a failing test from hanging.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::*;

fn spawn_piped(dir: &TestDir, arguments: &str) -> Child {
    dir.command(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn with_timeout<T: Send + 'static>(wait: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(wait()));
    receiver.recv_timeout(Duration::from_secs(120)).unwrap()
}

#[test]
fn a_game_is_emitted_as_soon_as_the_next_header_has_arrived() {
    for (jobs, line_end) in [("-j 1", "\n"), ("-j 3", "\r\n"), ("-j 3", "\r")] {
        let dir = TestDir::new(&[]);
        let mut child = spawn_piped(&dir, jobs);
        let mut stdin = child.stdin.take().unwrap();
        let stdout = child.stdout.take().unwrap();
        let header = ngf().take_lines(support::COUNT).text().replace('\n', line_end);
        let moves = ngf().text().replace('\n', line_end)[header.len()..].to_owned();
        let last_lines = with_timeout(move || {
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
fn a_large_output_is_spilled_to_a_file_before_its_input_ends() {
    let dir = TestDir::new(&[]);
    shell(&dir, "mkfifo a.ngf").exits(0);
    let mut child = spawn_piped(&dir, "a.ngf -d out");
    let mut input = fs::File::create(dir.path("a.ngf")).unwrap();
    let games = many_games(5000);
    // Each round is more than a megabyte of SGF.
    assert!((0..20).any(|_| {
        input.write_all(games.as_bytes()).unwrap();
        !dir.files("out").is_empty()
    }));
    drop(input);
    assert!(child.wait().unwrap().success());
    assert_eq!(dir.files("out"), ["a.sgf"]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly_with_the_status_so_far() {
    for (first, code, messages) in [(game("a"), 0, 0), (game_with_error(), 1, 1)] {
        let dir = TestDir::new(&[("a.ngf", &first), ("z.ngf", &game_with_error())]);
        let mut child = spawn_piped(&dir, "a.ngf - z.ngf -j 2");
        let mut stdin = child.stdin.take().unwrap();
        let stdout = child.stdout.take().unwrap();
        stdin.write_all(many_games(2).as_bytes()).unwrap();
        BufReader::new(stdout)
            .lines()
            .map(Result::unwrap)
            .find(|line| line.contains("EV[g0]"))
            .unwrap();
        // The input stays open, so only the closed output can end the run.
        let output = with_timeout(move || {
            while stdin.write_all(game("more").as_bytes()).is_ok() {}
            child.wait_with_output().unwrap()
        });
        assert_eq!((output.status.code(), output.stderr.lines().count()), (Some(code), messages));
    }
}

/// Spawns the command with stdout and stderr on a pipe whose read end is closed.
fn spawn_with_closed_output(dir: &TestDir, arguments: &str) -> Child {
    let (reader, mut writer) = std::io::pipe().unwrap();
    drop(reader);
    // Another test's child may hold the read end between `fork` and `exec`, so wait until a write
    // fails.
    while writer.write_all(b" ").is_ok() {}
    let mut command = dir.command(arguments);
    command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
    command.spawn().unwrap()
}

#[test]
fn check_stops_and_fails_on_a_closed_pipe() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    for arguments in ["--check -", "--check --report - a.ngf -", "--check --index -"] {
        let mut child = spawn_with_closed_output(&dir, arguments);
        let mut stdin = child.stdin.take().unwrap();
        let status = with_timeout(move || {
            while stdin.write_all(game_with_warning().as_bytes()).is_ok() {}
            child.wait().unwrap()
        });
        assert_eq!(status.code(), Some(1), "{arguments}");
    }
    dir.write("b.ngf", game_with_warning());
    assert_eq!(
        spawn_with_closed_output(&dir, "--check b.ngf a.ngf").wait().unwrap().code(),
        Some(1)
    );
    assert_eq!(
        spawn_with_closed_output(&dir, "--check a.ngf b.ngf").wait().unwrap().code(),
        Some(0)
    );
}

#[test]
fn files_are_still_written_when_stderr_is_closed() {
    for (arguments, last) in [
        (". -d out", "out/z.sgf"),
        (". --beside --report -", "z.sgf"),
        (". --check --report report", "report"),
    ] {
        let dir = TestDir::new(&[("a.ngf", &game_with_error()), ("z.ngf", &game("z"))]);
        assert_eq!(spawn_with_closed_output(&dir, arguments).wait().unwrap().code(), Some(1));
        assert!(dir.read(last).contains(if last == "report" { "z.ngf" } else { "EV[z]" }));
    }
}

#[test]
fn an_interrupted_run_leaves_the_report_and_the_index_unchanged() {
    for flag in ["--report", "--index"] {
        let dir = TestDir::new(&[("a.ngf", &game("a")), ("b.ngf", &many_games(900))]);
        assert_eq!(
            spawn_with_closed_output(&dir, &format!(". {flag} rows")).wait().unwrap().code(),
            Some(1)
        );
        assert_eq!(dir.files("."), ["a.ngf", "b.ngf"]);

        dir.run(&format!(". {flag} rows")).exits(0);
        let complete = dir.read("rows");
        let mut child = spawn_piped(&dir, &format!(". {flag} rows"));
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(stderr, "ngf2sgf: error: rows was not written, because the run stopped early\n");
        assert_eq!((output.status.code(), dir.read("rows")), (Some(1), complete));
        assert_eq!(dir.files(".").len(), 3);
    }
}

#[test]
fn a_report_or_an_index_sent_to_a_closed_pipe_fails_the_run() {
    for arguments in ["--beside --report -", "-o all.sgf --index -", "--check --report -"] {
        let dir = TestDir::new(&[("a.ngf", &game("a"))]);
        assert_eq!(
            spawn_with_closed_output(&dir, &format!("a.ngf {arguments}")).wait().unwrap().code(),
            Some(1)
        );
        assert_eq!(dir.files(".").len(), if arguments.contains("check") { 1 } else { 2 });
    }
}
