//! Ownership, mode and ACL of replaced files, on Linux. `.ci/filesystems` runs these tests as root.

use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use crate::per_file::inputs_of_each_size;
use crate::rerun::{opening, sgf_of};
use crate::support::*;
use crate::*;

pub const ACCESS_ACL: &str = "system.posix_acl_access";
const DEFAULT_ACL: &str = "system.posix_acl_default";

/// Encodes entries such as `u::6 u:7:6 g::4 m::6 o::0` as a Linux POSIX ACL xattr.
pub fn acl(entries: &str) -> Vec<u8> {
    let bytes = entries.split(' ').flat_map(|entry| {
        let [kind, id, permissions] = entry.split(':').collect::<Vec<_>>()[..] else {
            panic!("{entry}")
        };
        let tag = 1_u16 << ("u_g_mo".find(kind).unwrap() + usize::from(!id.is_empty()));
        let permissions = permissions.parse::<u16>().unwrap();
        let id = id.parse().unwrap_or(u32::MAX);
        [&tag.to_le_bytes()[..], &permissions.to_le_bytes(), &id.to_le_bytes()].concat()
    });
    2_u32.to_le_bytes().into_iter().chain(bytes).collect()
}

#[test]
#[ignore = "needs a filesystem with ACLs"]
fn a_replaced_file_keeps_its_acl_and_inherits_none_from_its_directory() {
    let shared_with = |user: u32| acl(&format!("u::6 u:{user}:6 g::0 m::6 o::4"));
    for (text, own) in
        inputs_of_each_size().into_iter().zip([Some(shared_with(1234)), None, Some(shared_with(7))])
    {
        for arguments in ["--beside", "-o a.sgf"] {
            let dir = TestDir::new(&[("a.ngf", &text), ("a.sgf", "")]);
            let output = dir.path("a.sgf");
            xattr::set(dir.path(""), DEFAULT_ACL, &shared_with(99)).unwrap();
            if let Some(own) = &own {
                xattr::set(&output, ACCESS_ACL, own).unwrap();
            }
            let before = permissions_of(&output);
            let inode = output.metadata().unwrap().ino();
            dir.run(&format!("a.ngf {arguments}")).exits(0);
            assert_eq!(permissions_of(&output), before);
            assert_ne!(output.metadata().unwrap().ino(), inode, "it was copied and not renamed");
        }
    }
}

/// Returns the owner, group, mode and ACL of `path`.
pub fn permissions_of(path: &Path) -> (u32, u32, u32, Option<Vec<u8>>) {
    let file = path.metadata().unwrap();
    (file.uid(), file.gid(), file.mode(), xattr::get_deref(path, ACCESS_ACL).unwrap())
}

/// A shell command that runs the binary as user 1001, with primary group 100 and supplementary
/// group 200.
const AS_USER: &str = "setpriv --reuid 1001 --regid 100 --groups 200 ./run a.ngf";

/// Creates a world-writable directory in which `a.sgf` is out of date. `access` is an octal mode or
/// ACL entries.
fn shared_directory(input: &str, (owner, group): (u32, u32), access: &str) -> TestDir {
    let dir =
        TestDir::new(&[("a.ngf", input), ("a.sgf", &sgf_of(&opening().with(EVENT, "a").text()))]);
    shell(&dir, r#"cp "$0" run && chmod 755 run a.ngf && chmod 777 ."#).exits(0);
    set_permissions(&dir.path("a.sgf"), (owner, group), access);
    dir
}

fn set_permissions(path: &Path, (owner, group): (u32, u32), access: &str) {
    chown(path, Some(owner), Some(group)).unwrap();
    match u32::from_str_radix(access, 8) {
        Ok(mode) => fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap(),
        Err(_) => xattr::set(path, ACCESS_ACL, &acl(access)).unwrap(),
    }
}

#[test]
#[ignore = "needs root"]
fn a_file_is_replaced_by_rename_if_its_permissions_can_be_kept_and_otherwise_in_place() {
    for (ids, access, is_renamed) in [
        ((1001, 100), "640", true),
        ((1001, 200), "u::6 u:7:6 g::4 m::6 o::0", true),
        ((1001, 300), "664", false),
        ((1001, 300), "606", false),
        ((1002, 100), "660", false),
        ((0, 0), "666", false),
        ((1002, 300), "u::6 u:1001:6 g::4 m::6 o::0", false),
    ] {
        for input in [game("a"), game("a") + &many_games(5000)] {
            for flags in ["--beside", "--beside --keep-times", "-o a.sgf", "--check --report a.sgf"]
            {
                let dir = shared_directory(&input, ids, access);
                let output = dir.path("a.sgf");
                let is_report = flags.contains("report");
                if is_report {
                    dir.write("a.sgf", "\n".repeat(999));
                }
                let before = permissions_of(&output);
                let inode = output.metadata().unwrap().ino();
                let result = shell(&dir, &format!("{AS_USER} {flags}")).succeeds();
                let (owner, _) = ids;
                let is_mtime_lost = flags.contains("times") && owner != 1001;
                assert_eq!(result.stderr.contains("times could not be set"), is_mtime_lost);
                assert_eq!(permissions_of(&output), before, "{access} {flags}");
                assert_eq!(output.metadata().unwrap().ino() != inode, is_renamed, "{access}");
                let expected =
                    dir.run(if is_report { "a.ngf --check --report -" } else { "a.ngf" });
                assert!(dir.read("a.sgf") == expected.stdout && dir.files(".").len() == 3);
                if flags.contains("times") && owner == 1001 {
                    assert_eq!(dir.mtime("a.sgf"), dir.mtime("a.ngf"));
                }
            }
        }
    }
}

#[test]
#[ignore = "needs root"]
fn a_file_that_this_user_may_not_write_is_read_only() {
    for (ids, access) in [((0, 0), "644"), ((1002, 100), "u::6 u:1001:4 g::6 m::6 o::6")] {
        let dir = shared_directory(&game("a"), ids, access);
        let before = (permissions_of(&dir.path("a.sgf")), dir.read("a.sgf"), 3);
        for dry in ["", "-n"] {
            shell(&dir, &format!("{AS_USER} --beside {dry}"))
                .exits(0)
                .stderr_contains("it is read-only");
            shell(&dir, &format!("{AS_USER} -o a.sgf {dry}"))
                .exits(1)
                .stderr_contains("it is read-only");
        }
        for flags in ["--beside -f -n", "--beside -f", "-o a.sgf -f -n", "-o a.sgf -f"] {
            let result = shell(&dir, &format!("{AS_USER} {flags}")).exits(1).stderr_lacks("would");
            result
                .stderr_contains("Permission denied")
                .stderr_contains("; delete it, and run again");
        }
        assert_eq!(
            (permissions_of(&dir.path("a.sgf")), dir.read("a.sgf"), dir.files(".").len()),
            before
        );
        let as_advised = AS_USER.replace("./run", "sh -c 'rm -f a.sgf && ./run") + " --beside'";
        shell(&dir, &as_advised).succeeds();
    }
}

#[test]
#[ignore = "needs root"]
fn a_dry_run_predicts_whether_force_can_replace_a_read_only_file() {
    for (ids, code) in [((1001, 100), 0), ((1001, 200), 0), ((1001, 300), 1), ((0, 100), 1)] {
        let dir = shared_directory(&game("a"), ids, "444");
        for dry in ["-n", ""] {
            shell(&dir, &format!("{AS_USER} --beside -f {dry}")).exits(code);
        }
    }
}

#[test]
#[ignore = "needs root"]
fn anyone_who_may_write_a_collection_can_update_its_mtime() {
    for (access, code) in [("666", 0), ("644", 1)] {
        let dir = shared_directory(&opening().with(EVENT, "a").text(), (0, 0), access);
        set_mtime(&dir.path("a.sgf"), long_ago());
        for dry in ["-n", ""] {
            shell(&dir, &format!("{AS_USER} -o a.sgf {dry}")).exits(code);
        }
        assert_eq!(dir.mtime("a.sgf") > long_ago(), code == 0);
    }
    let dir = shared_directory(&opening().with(EVENT, "a").text(), (1001, 100), "444");
    shell(&dir, &format!("{AS_USER} -o a.sgf -n && {AS_USER} -o a.sgf")).exits(0);
}

#[test]
#[ignore = "needs root"]
fn redirection_works_from_and_to_an_inaccessible_directory() {
    let dir = shared_directory(&game("a"), (1001, 100), "644");
    dir.write("closed/b.ngf", game("b"));
    dir.write("closed/all.sgf", "\n");
    let line = format!(
        "chmod 700 closed && {AS_USER} - -o a.sgf < closed/b.ngf && {AS_USER} >> closed/all.sgf"
    );
    shell(&dir, &line).succeeds();
    assert_eq!(events(&(dir.read("a.sgf") + &dir.read("closed/all.sgf"))), ["a", "b", "a"]);
}

#[test]
#[ignore = "needs root"]
fn a_linked_file_is_never_overwritten_in_place() {
    for link in ["ln a.sgf backup", "mv a.sgf backup && ln -s backup a.sgf"] {
        let dir = shared_directory(&game("a"), (0, 0), "666");
        let before = dir.read("a.sgf");
        shell(&dir, link).exits(0);
        for dry in ["-n", ""] {
            shell(&dir, &format!("{AS_USER} --beside -f {dry}"))
                .exits(1)
                .stderr_contains("it is a link");
        }
        shell(&dir, &format!("mv a.sgf moved && {AS_USER} --beside")).succeeds();
        assert_eq!(dir.read("backup"), before);
    }
}

#[test]
#[ignore = "needs root"]
fn a_symlink_swapped_for_the_temporary_file_leaks_nothing() {
    let dir = shared_directory(&game("a"), (0, 0), "666");
    let before = dir.read("a.sgf");
    dir.write("secret", "for user 1001 only");
    set_permissions(&dir.path("secret"), (1001, 100), "600");
    // The pipe keeps the command running until its temporary file has been swapped for a symlink.
    let swap = "until ls .ngf2sgf-* >&2; do :; done; ln -sf secret .ngf2sgf-*; cat a.ngf";
    shell(&dir, &format!("({swap}) 2> /dev/null | {AS_USER} - -o a.sgf")).exits(1);
    assert_eq!(dir.read("a.sgf"), before);
}

/// The tmpfs has space for the old file and the temporary file, but not for two copies of the new
/// contents.
#[test]
#[ignore = "needs root"]
fn no_space_for_the_copy_leaves_the_old_file_intact_and_no_temporary_file() {
    for flags in ["-d disk", "-o disk/a.sgf", "--check --index disk/a.sgf"] {
        let dir = shared_directory(&(game("a") + &many_games(3000)), (0, 0), "666");
        if flags.contains("index") {
            dir.write("a.sgf", dir.run_with_stdin("--check --index -", game("a")).stdout);
        }
        let new_sgf =
            dir.run(if flags.contains("index") { "a.ngf --check --index -" } else { "a.ngf" });
        let [tight, enough] = [15, 22].map(|tenths| new_sgf.stdout.len() * tenths / 10);
        let line = format!(
            "mkdir disk && mount -t tmpfs -o size={tight} none disk && cp -p a.sgf disk && \
             ! {AS_USER} {flags} && cp -a disk seen && mount -o remount,size={enough} disk && \
             {AS_USER} {flags} && cp -p disk/a.sgf fixed"
        );
        shell(&dir, &format!("unshare --mount sh -c '{line}'"))
            .exits(0)
            .stderr_contains("No space left");
        assert_eq!(dir.files("seen"), ["a.sgf"]);
        assert!(dir.read("seen/a.sgf") == dir.read("a.sgf") && dir.read("fixed") == new_sgf.stdout);
        assert_eq!(permissions_of(&dir.path("fixed")), permissions_of(&dir.path("a.sgf")));
    }
}

/// Kills the command at each `write` and `copy_file_range` in turn. The manual says how to recover
/// a partial file.
#[test]
#[ignore = "needs root and strace"]
fn a_kill_during_the_copy_leaves_a_complete_or_a_detectably_partial_file() {
    let mut partial_files = 0;
    for (call, nth) in
        ["write", "copy_file_range"].into_iter().flat_map(|call| (1..8).map(move |nth| (call, nth)))
    {
        let dir = shared_directory(&game("a"), (0, 0), "666");
        let old = dir.read("a.sgf");
        let new_sgf = dir.run("a.ngf").stdout;
        let strace = format!("strace -o /dev/null -e inject={call}:signal=KILL:when={nth}");
        shell(&dir, &format!("{strace} {AS_USER} --beside"));
        if ![old.trim_end(), new_sgf.trim_end()].contains(&dir.read("a.sgf").trim_end()) {
            partial_files += 1;
            shell(&dir, &format!("{AS_USER} --beside"))
                .exits(1)
                .stderr_contains("not complete SGF");
            shell(&dir, "cat .ngf2sgf-*.tmp > a.sgf && rm .ngf2sgf-*.tmp").exits(0);
        }
        shell(&dir, &format!("{AS_USER} --beside")).succeeds();
        assert_eq!(dir.read("a.sgf"), new_sgf);
    }
    assert!(partial_files > 0);
}

/// The test plays the other run: it holds the `flock` until the command has tried to take it.
#[test]
#[ignore = "needs root and strace"]
fn a_run_waits_for_another_runs_lock_and_sees_what_it_wrote() {
    let theirs = sgf_of(&ngf_of("Baa").text());
    for (is_copying, message) in [(false, "another program changed it"), (true, "the only copy")] {
        let dir = shared_directory(&game("a"), (0, 0), "666");
        let file = fs::File::open(dir.path("a.sgf")).unwrap();
        // A shared lock lets the command compare the file, and blocks only its in-place copy.
        if is_copying {
            file.lock().unwrap();
            dir.write("a.sgf", "");
        } else {
            file.lock_shared().unwrap();
        }
        dir.write("calls", "");
        let line = format!("strace -o calls -e flock {AS_USER} -o a.sgf");
        std::thread::scope(|scope| {
            let run = scope.spawn(|| shell(&dir, &line));
            while !run.is_finished() && !dir.read("calls").contains("EAGAIN") {}
            dir.write("a.sgf", &theirs);
            file.unlock().unwrap();
            run.join().unwrap().exits(1).stderr_contains(message);
        });
        assert_eq!((dir.read("a.sgf"), dir.files(".").len()), (theirs.clone(), 4));
    }
}

#[test]
#[ignore = "needs root and strace"]
fn unsupported_locking_is_ignored_but_a_failed_lock_is_an_error() {
    for (error, code) in
        [("ENOLCK", 0), ("ENOSYS", 0), ("EOPNOTSUPP", 0), ("EINVAL", 0), ("EIO", 1)]
    {
        let dir = shared_directory(&game("a"), (0, 0), "666");
        let strace = format!("strace -o /dev/null -e inject=flock:error={error}");
        shell(&dir, &format!("{strace} {AS_USER} -o a.sgf")).exits(code);
        assert_eq!(dir.read("a.sgf") == dir.run("a.ngf").stdout, code == 0, "{error}");
    }
}

#[test]
#[ignore = "needs root"]
fn two_users_who_share_a_directory_keep_their_permissions() {
    let first = 1001;
    let second = 1002;
    let stranger = 1003;
    for shared in ["u::7 u:1001:7 u:1002:7 g::0 m::7 o::0", "u::7 u:1002:7 g::5 m::7 o::0"] {
        let dir = TestDir::new(&[("a.ngf", &game("a"))]);
        let program = env!("CARGO_BIN_EXE_ngf2sgf");
        shell(
            &dir,
            &format!("cp '{program}' run && mkdir sgf && chown {first} sgf && chmod 755 . *"),
        );
        for kind in [ACCESS_ACL, DEFAULT_ACL] {
            xattr::set(dir.path("sgf"), kind, &acl(shared)).unwrap();
        }
        shell(&dir, "chmod o+x sgf");
        let run_as = |user: u32, group: u32, line: &str| {
            shell(&dir, &format!("setpriv --reuid {user} --regid {group} --clear-groups {line}"))
        };
        for (games, user) in (1..).zip([first, second, first, second]) {
            let files = ["sgf/a.sgf", "sgf/r", "sgf/all"];
            let access = || {
                files.map(|name| dir.path(name).exists().then(|| permissions_of(&dir.path(name))))
            };
            let before = access();
            dir.write("a.ngf", game("a").repeat(games));
            run_as(user, user, "./run a.ngf -d sgf --report sgf/r")
                .exits(0)
                .stderr_contains("1 ok");
            run_as(user, user, "./run a.ngf -o sgf/all").exits(0);
            assert!(games == 1 || access() == before);
            for file in files {
                let has = |user, group, flag| {
                    run_as(user, group, &format!("test {flag} {file}")).code == 0
                };
                for flag in ["-r", "-w"] {
                    assert!(has(first, first, flag) && has(second, second, flag), "{file} {games}");
                    assert!(!has(stranger, second, flag) && !has(stranger, stranger, flag));
                }
            }
        }
    }
}
