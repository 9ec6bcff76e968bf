//! System calls that fail once, as on a network filesystem. strace injects each failure in turn.

use std::collections::BTreeMap;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::permissions::{ACCESS_ACL, acl, permissions_of};
use crate::rerun::{opening, sgf_of};
use crate::support::*;
use crate::*;

/// The system calls that query, open or lock a file.
const QUERY_SYSCALLS: &str =
    "statx,newfstatat,openat,access,readlink,getxattr,fgetxattr,getdents64,flock";

fn under_strace(dir: &TestDir, options: &str, arguments: &str) -> RunResult {
    shell(dir, &format!(r#"strace -o calls {options} "$0" -j 1 {arguments}"#))
}

/// Describes each file: whether it is a symlink, its permissions and its contents.
fn describe_files(dir: &TestDir) -> BTreeMap<String, String> {
    let describe = |name: String| {
        let path = dir.path(&name);
        let file = path.exists().then(|| (permissions_of(&path), dir.read(&name)));
        (name, format!("{} {file:?}", path.is_symlink()))
    };
    dir.files(".").into_iter().filter(|name| name != "calls").map(describe).collect()
}

/// Fails each of a run's `QUERY_SYSCALLS` in turn. The run must either match the baseline run, or
/// fail and leave each file as it was before or after the baseline run.
fn fail_each_syscall(files: &[(&str, &str)], setup: &str, arguments: &str) {
    let new_dir = || {
        let dir = TestDir::new(files);
        for (name, _) in files {
            xattr::set(dir.path(name), ACCESS_ACL, &acl("u::6 u:7:6 g::4 m::6 o::0")).unwrap();
        }
        shell(&dir, setup).exits(0);
        dir
    };
    let dir = new_dir();
    let before = describe_files(&dir);
    let baseline = under_strace(&dir, &format!("-e {QUERY_SYSCALLS}"), arguments);
    let after = describe_files(&dir);
    let calls = dir.read("calls");
    // The calls before this one belong to the dynamic loader and the runtime.
    let first_own_call = calls.lines().position(|line| line.contains("\"a.")).unwrap();
    let mut counts = BTreeMap::new();
    for (at, line) in calls.lines().enumerate() {
        let Some((call, _)) = line.split_once('(') else { continue };
        let nth = *counts.entry(call).and_modify(|count| *count += 1).or_insert(1);
        if at < first_own_call {
            continue;
        }
        let dir = new_dir();
        let result =
            under_strace(&dir, &format!("-e inject={call}:error=EIO:when={nth}"), arguments);
        let left = describe_files(&dir);
        let context = format!("{arguments}\n{line}\n{result:?}");
        if !result.stderr.contains("Input/output error") {
            assert_eq!((&result, &left), (&baseline, &after), "{context}");
        }
        assert!(result.code != 0 || left == after, "{context}");
        for name in before.keys().chain(left.keys()) {
            assert!(
                [before.get(name), after.get(name)].contains(&left.get(name)),
                "{name} {context}"
            );
        }
    }
}

#[test]
#[ignore = "needs strace, and a filesystem with ACLs"]
fn no_failed_syscall_destroys_a_review_or_an_input() {
    let files = [("a.ngf", &*game("a")), ("a.sgf", "(;B[aa]C[mine])"), ("b.txt", &game("b"))];
    for (setup, arguments) in [
        (":", "a.ngf -o a.sgf"),
        (":", "a.ngf -o a.sgf -n"),
        (":", "a.ngf --beside"),
        (":", "a.ngf --check --index a.sgf"),
        (":", "a.ngf b.txt -f -o b.txt"),
        (":", "a.ngf b.txt >> b.txt"),
        ("cp a.ngf c.ngf && ln -s c.ngf soft", "a.ngf -f -o soft"),
    ] {
        fail_each_syscall(&files, setup, arguments);
    }
}

#[test]
#[ignore = "needs strace, and a filesystem with ACLs"]
fn no_failed_syscall_changes_an_outputs_permissions_or_destination() {
    let outdated = sgf_of(&opening().with(EVENT, "a").text());
    let files = [("a.ngf", &*game("a")), ("a.sgf", &outdated), ("rows", "")];
    for (setup, arguments) in [
        (":", "a.ngf -o a.sgf"),
        (":", "a.ngf --beside"),
        (":", "a.ngf --check --index rows"),
        (":", "a.ngf -d new"),
        ("ln -s a.sgf soft", "a.ngf -o soft"),
        ("ln -s new.sgf soft", "a.ngf -f -o soft"),
        (":", "a.ngf -o a.sgf >> a.sgf"),
        (":", "a.ngf -n -o a.sgf"),
        ("cp a.ngf A.ngf", "a.ngf A.ngf -d new"),
    ] {
        fail_each_syscall(&files, setup, arguments);
    }
}

#[test]
#[ignore = "needs strace, and a filesystem with ACLs"]
fn no_failed_syscall_assigns_an_output_to_another_input() {
    let own = gib_of("Baa Wbb", &[]).text;
    let outdated = sgf_of(&gib_of("Baa", &[]).text);
    let files = [("a.ngf", &*game("a")), ("a.gib", &own), ("a.sgf", &outdated)];
    fail_each_syscall(&files, ":", "a.ngf a.gib --beside -q");
}

#[test]
#[ignore = "needs strace"]
fn a_read_error_is_not_mistaken_for_a_file_without_games() {
    let dir =
        TestDir::new(&[("in/a.ngf", &game("a")), ("in/b.txt", &("\n".repeat(9000) + &game("b")))]);
    let inject = "-P in/b.txt -e inject=read:error=EIO:when=2+";
    under_strace(&dir, inject, "in --all --check").exits(1).stderr_contains("Input/output error");
}

#[test]
#[ignore = "needs strace"]
fn a_filesystem_without_acls_still_uses_rename() {
    for error in ["EOPNOTSUPP", "ENOSYS", "EINVAL", "EBUSY"] {
        let dir = TestDir::new(&[("a.ngf", &game("a")), ("a.sgf", "")]);
        fs::set_permissions(dir.path("a.sgf"), fs::Permissions::from_mode(0o604)).unwrap();
        let inode = dir.path("a.sgf").metadata().unwrap().ino();
        under_strace(&dir, &format!("-e inject=/xattr:error={error}"), "a.ngf -o a.sgf").succeeds();
        let replaced = dir.path("a.sgf").metadata().unwrap();
        assert!(replaced.ino() != inode && replaced.mode() & 0o777 == 0o604);
    }
}

#[test]
#[ignore = "needs strace"]
fn a_filesystem_that_cannot_set_mtimes_gets_its_sgf_and_one_note() {
    for (error, is_refusal) in
        [("EPERM", true), ("EACCES", true), ("EOPNOTSUPP", true), ("EIO", false)]
    {
        let dir =
            TestDir::new(&[("in/a.ngf", &game("a")), ("in/b.ngf", &game("b")), ("out/a.sgf", "")]);
        let inject = format!("-e inject=utimensat:error={error}");
        let code = i32::from(!is_refusal);
        let result = under_strace(&dir, &inject, "in -d out --keep-times").exits(code);
        assert_eq!(
            result.stderr.matches("times could not be set").count(),
            usize::from(is_refusal)
        );
        let written: String =
            dir.files("out").iter().map(|name| dir.read(format!("out/{name}"))).collect();
        assert_eq!(written, if is_refusal { dir.run("in").stdout } else { String::new() });

        dir.run("in -o all.sgf").succeeds_silently();
        under_strace(&dir, &inject, "in -o all.sgf").exits(code);
    }
}
