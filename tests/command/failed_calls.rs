//! Calls to the system that fail once, as on a network disk. strace makes each fail in turn.

use std::collections::BTreeMap;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::access::{ACCESS_LIST, access_to, list};
use crate::rerun::{opening, sgf_of};
use crate::support::*;
use crate::*;

/// The calls that ask about a file, or open one.
const QUESTIONS: &str =
    "statx,newfstatat,openat,access,readlink,getxattr,fgetxattr,getdents64,flock";

fn under_strace(tree: &Tree, options: &str, arguments: &str) -> Ran {
    shell(tree, &format!(r#"strace -o calls {options} "$0" -j 1 {arguments}"#))
}

/// Whether each file is a link, who has access to it, and its text.
fn contents(tree: &Tree) -> BTreeMap<String, String> {
    let describe = |name: String| {
        let path = tree.path(&name);
        let file = path.exists().then(|| (access_to(&path), tree.read(&name)));
        (name, format!("{} {file:?}", path.is_symlink()))
    };
    tree.files(".").into_iter().filter(|it| it != "calls").map(describe).collect()
}

/// Fails each call of a run in turn. The run must end as it does undisturbed, or fail and leave
/// each file as it was or as that run leaves it.
fn fail_each_call(files: &[(&str, &str)], setup: &str, arguments: &str) {
    let fresh_tree = || {
        let tree = Tree::of(files);
        for (name, _) in files {
            xattr::set(tree.path(name), ACCESS_LIST, &list("u::6 u:7:6 g::4 m::6 o::0")).unwrap();
        }
        shell(&tree, setup).exits(0);
        tree
    };
    let tree = fresh_tree();
    let before = contents(&tree);
    let undisturbed = under_strace(&tree, &format!("-e {QUESTIONS}"), arguments);
    let (after, calls) = (contents(&tree), tree.read("calls"));
    // The earlier calls load the program.
    let own_start = calls.lines().position(|it| it.contains("\"a.")).unwrap();
    let mut counts = BTreeMap::new();
    for (at, line) in calls.lines().enumerate() {
        let Some((call, _)) = line.split_once('(') else { continue };
        let nth = *counts.entry(call).and_modify(|it| *it += 1).or_insert(1);
        if at < own_start {
            continue;
        }
        let tree = fresh_tree();
        let ran = under_strace(&tree, &format!("-e inject={call}:error=EIO:when={nth}"), arguments);
        let (left, context) = (contents(&tree), format!("{arguments}\n{line}\n{ran:?}"));
        if !ran.stderr.contains("Input/output error") {
            assert_eq!((&ran, &left), (&undisturbed, &after), "{context}");
        }
        assert!(ran.code != 0 || left == after, "{context}");
        for name in before.keys().chain(left.keys()) {
            assert!(
                [before.get(name), after.get(name)].contains(&left.get(name)),
                "{name} {context}"
            );
        }
    }
}

#[test]
#[ignore = "needs strace, and a disk with access lists"]
fn no_failed_call_costs_a_review_or_an_input() {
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
        fail_each_call(&files, setup, arguments);
    }
}

#[test]
#[ignore = "needs strace, and a disk with access lists"]
fn no_failed_call_changes_a_files_access_or_where_its_text_goes() {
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
        fail_each_call(&files, setup, arguments);
    }
}

#[test]
#[ignore = "needs strace, and a disk with access lists"]
fn no_failed_call_gives_an_output_to_another_input() {
    let (own, outdated) = (gib_of("Baa Wbb", &[]).0, sgf_of(&gib_of("Baa", &[]).0));
    let files = [("a.ngf", &*game("a")), ("a.gib", &own), ("a.sgf", &outdated)];
    fail_each_call(&files, ":", "a.ngf a.gib --beside -q");
}

#[test]
#[ignore = "needs strace"]
fn a_file_that_cannot_be_read_to_its_end_is_not_taken_for_one_without_games() {
    let tree =
        Tree::of(&[("in/a.ngf", &game("a")), ("in/b.txt", &("\n".repeat(9000) + &game("b")))]);
    let inject = "-P in/b.txt -e inject=read:error=EIO:when=2+";
    under_strace(&tree, inject, "in --all --check").exits(1).says("Input/output error");
}

#[test]
#[ignore = "needs strace"]
fn a_disk_without_access_lists_still_renames() {
    for error in ["EOPNOTSUPP", "ENOSYS", "EINVAL", "EBUSY"] {
        let tree = Tree::of(&[("a.ngf", &game("a")), ("a.sgf", "")]);
        fs::set_permissions(tree.path("a.sgf"), fs::Permissions::from_mode(0o604)).unwrap();
        let number = tree.path("a.sgf").metadata().unwrap().ino();
        under_strace(&tree, &format!("-e inject=/xattr:error={error}"), "a.ngf -o a.sgf")
            .succeeds();
        let replaced = tree.path("a.sgf").metadata().unwrap();
        assert!(replaced.ino() != number && replaced.mode() & 0o777 == 0o604);
    }
}

#[test]
#[ignore = "needs strace"]
fn a_disk_that_refuses_times_gets_its_sgf_and_that_is_said_once() {
    for (error, is_refusal) in
        [("EPERM", true), ("EACCES", true), ("EOPNOTSUPP", true), ("EIO", false)]
    {
        let tree =
            Tree::of(&[("in/a.ngf", &game("a")), ("in/b.ngf", &game("b")), ("out/a.sgf", "")]);
        let (inject, code) = (format!("-e inject=utimensat:error={error}"), i32::from(!is_refusal));
        let ran = under_strace(&tree, &inject, "in -d out --keep-times").exits(code);
        assert_eq!(ran.stderr.matches("times could not be kept").count(), usize::from(is_refusal));
        let written =
            String::from_iter(tree.files("out").iter().map(|it| tree.read(format!("out/{it}"))));
        assert_eq!(written, if is_refusal { tree.run("in").stdout } else { String::new() });

        tree.run("in -o all.sgf").succeeds_silently();
        under_strace(&tree, &inject, "in -o all.sgf").exits(code);
    }
}
