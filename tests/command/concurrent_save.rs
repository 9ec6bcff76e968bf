//! An editor is saving the output, and has truncated it for a moment.

use std::io::Write;
use std::process::Stdio;

use crate::*;

/// Returns whether the main thread of a process is in `nanosleep`, which is how the command waits.
fn is_sleeping(pid: u32) -> bool {
    let wchan = fs::read_to_string(format!("/proc/{pid}/wchan")).unwrap_or_default();
    wchan.contains("nanosleep")
}

/// Runs the command over a just-truncated output, and calls `save` if the command waits. Returns
/// the exit code and the output.
fn run_while_saving(
    flags: &str,
    time: SystemTime,
    save: impl FnOnce(fs::File),
) -> (Option<i32>, String) {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    let editor = fs::File::create(dir.path("a.sgf")).unwrap();
    editor.set_modified(time).unwrap();
    let mut child = dir.command(&format!("a.ngf {flags}")).stderr(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        if is_sleeping(child.id()) {
            save(editor);
            break;
        }
    }
    (child.wait().unwrap().code(), dir.read("a.sgf"))
}

const REVIEW: &str = "(;B[cg]C[mine];W[gc];B[gg];W[cc];B[ee])";

#[test]
#[ignore = "needs a kernel that shows in /proc what a process waits for"]
fn a_review_that_is_being_saved_is_waited_for() {
    let now = SystemTime::now;
    let next_year = Duration::from_secs(400 * 24 * 3600);
    let save = |mut editor: fs::File| editor.write_all(REVIEW.as_bytes()).unwrap();
    assert_eq!(run_while_saving("--beside", now(), save), (Some(0), REVIEW.into()));
    assert_eq!(run_while_saving("-d .", now() + next_year, save), (Some(0), REVIEW.into()));

    // This editor has started another save by the time the command checks again.
    let empty_again = |editor: fs::File| editor.set_modified(now() + next_year).unwrap();
    assert_eq!(run_while_saving("--beside", now(), empty_again), (Some(1), String::new()));

    let older = now() - Duration::from_secs(2);
    for (code, sgf) in [
        run_while_saving("--beside", now(), drop),
        run_while_saving("--beside", older, |_| panic!("an older file costs no wait")),
        run_while_saving("-o a.sgf", now(), |_| panic!("the file of -o costs no wait")),
    ] {
        assert_eq!((code, events(&sgf)), (Some(0), vec!["a".into()]));
    }
}
