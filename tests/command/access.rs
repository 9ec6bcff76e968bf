//! Who may read and write a file that has been replaced, on Linux. `.ci/disks` runs these as root.

use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use crate::per_file::all_sizes;
use crate::rerun::{opening, sgf_of};
use crate::support::*;
use crate::*;

pub const ACCESS_LIST: &str = "system.posix_acl_access";
const DEFAULT_LIST: &str = "system.posix_acl_default";

/// An access list as Linux stores it, from entries such as `u::6 u:7:6 g::4 m::6 o::0`.
pub fn list(entries: &str) -> Vec<u8> {
    let bytes = entries.split(' ').flat_map(|entry| {
        let [kind, id, rights] = Vec::from_iter(entry.split(':'))[..] else { panic!("{entry}") };
        let tag = 1_u16 << ("u_g_mo".find(kind).unwrap() + usize::from(!id.is_empty()));
        let (rights, id) = (rights.parse::<u16>().unwrap(), id.parse().unwrap_or(u32::MAX));
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    });
    2_u32.to_le_bytes().into_iter().chain(bytes).collect()
}

#[test]
#[ignore = "needs a disk with access lists"]
fn a_replaced_file_keeps_its_access_list_and_takes_none_from_its_folder() {
    let shared_with = |user: u32| list(&format!("u::6 u:{user}:6 g::0 m::6 o::4"));
    for (text, own) in
        all_sizes().into_iter().zip([Some(shared_with(1234)), None, Some(shared_with(7))])
    {
        for arguments in ["--beside", "-o a.sgf"] {
            let tree = Tree::of(&[("a.ngf", &text), ("a.sgf", "")]);
            let output = tree.path("a.sgf");
            xattr::set(tree.path(""), DEFAULT_LIST, &shared_with(99)).unwrap();
            own.iter().for_each(|own| xattr::set(&output, ACCESS_LIST, own).unwrap());
            let (before, number) = (access_to(&output), output.metadata().unwrap().ino());
            tree.run(&format!("a.ngf {arguments}")).exits(0);
            assert_eq!(access_to(&output), before);
            assert_ne!(output.metadata().unwrap().ino(), number, "it was copied and not renamed");
        }
    }
}

/// The owner, the group, the mode and the access list.
pub fn access_to(path: &Path) -> (u32, u32, u32, Option<Vec<u8>>) {
    let file = path.metadata().unwrap();
    (file.uid(), file.gid(), file.mode(), xattr::get_deref(path, ACCESS_LIST).unwrap())
}

/// Runs the command as user 1001, whose own group is 100, and who is in group 200 too.
const AS_USER: &str = "setpriv --reuid 1001 --regid 100 --groups 200 ./run a.ngf";

/// A folder that anyone may write, in which `a.sgf` is out of date. `access` is a mode or a list.
fn shared_folder(input: &str, (owner, group): (u32, u32), access: &str) -> Tree {
    let tree =
        Tree::of(&[("a.ngf", input), ("a.sgf", &sgf_of(&opening().with(EVENT, "a").text()))]);
    shell(&tree, r#"cp "$0" run && chmod 755 run a.ngf && chmod 777 ."#).exits(0);
    give(&tree.path("a.sgf"), (owner, group), access);
    tree
}

fn give(path: &Path, (owner, group): (u32, u32), access: &str) {
    chown(path, Some(owner), Some(group)).unwrap();
    match u32::from_str_radix(access, 8) {
        Ok(mode) => fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap(),
        Err(_) => xattr::set(path, ACCESS_LIST, &list(access)).unwrap(),
    }
}

#[test]
#[ignore = "needs root"]
fn a_file_is_renamed_if_its_rights_can_be_kept_and_is_otherwise_copied_into() {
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
                let tree = shared_folder(&input, ids, access);
                let output = tree.path("a.sgf");
                let is_report = flags.contains("report");
                if is_report {
                    tree.write("a.sgf", "\n".repeat(999));
                }
                let (before, number) = (access_to(&output), output.metadata().unwrap().ino());
                let ran = shell(&tree, &format!("{AS_USER} {flags}")).succeeds();
                let is_time_lost = flags.contains("times") && ids.0 != 1001;
                assert_eq!(ran.stderr.contains("times could not be kept"), is_time_lost);
                assert_eq!(access_to(&output), before, "{access} {flags}");
                assert_eq!(output.metadata().unwrap().ino() != number, is_renamed, "{access}");
                let expected =
                    tree.run(if is_report { "a.ngf --check --report -" } else { "a.ngf" });
                assert!(tree.read("a.sgf") == expected.stdout && tree.files(".").len() == 3);
                if flags.contains("times") && ids.0 == 1001 {
                    assert_eq!(tree.time("a.sgf"), tree.time("a.ngf"));
                }
            }
        }
    }
}

#[test]
#[ignore = "needs root"]
fn a_file_that_this_user_may_not_write_is_read_only() {
    for (ids, access) in [((0, 0), "644"), ((1002, 100), "u::6 u:1001:4 g::6 m::6 o::6")] {
        let tree = shared_folder(&game("a"), ids, access);
        let before = (access_to(&tree.path("a.sgf")), tree.read("a.sgf"), 3);
        for dry in ["", "-n"] {
            shell(&tree, &format!("{AS_USER} --beside {dry}")).exits(0).says("it is read-only");
            shell(&tree, &format!("{AS_USER} -o a.sgf {dry}")).exits(1).says("it is read-only");
        }
        for flags in ["--beside -f -n", "--beside -f", "-o a.sgf -f -n", "-o a.sgf -f"] {
            let ran = shell(&tree, &format!("{AS_USER} {flags}")).exits(1).never_says("would");
            ran.says("Permission denied").says("; delete it, and run again");
        }
        assert_eq!(
            (access_to(&tree.path("a.sgf")), tree.read("a.sgf"), tree.files(".").len()),
            before
        );
        let as_advised = AS_USER.replace("./run", "sh -c 'rm -f a.sgf && ./run") + " --beside'";
        shell(&tree, &as_advised).succeeds();
    }
}

#[test]
#[ignore = "needs root"]
fn a_dry_run_foretells_whether_force_can_replace_a_read_only_file() {
    for (ids, code) in [((1001, 100), 0), ((1001, 200), 0), ((1001, 300), 1), ((0, 100), 1)] {
        let tree = shared_folder(&game("a"), ids, "444");
        for dry in ["-n", ""] {
            shell(&tree, &format!("{AS_USER} --beside -f {dry}")).exits(code);
        }
    }
}

#[test]
#[ignore = "needs root"]
fn anyone_who_may_write_a_collection_can_give_it_a_new_time() {
    for (access, code) in [("666", 0), ("644", 1)] {
        let tree = shared_folder(&opening().with(EVENT, "a").text(), (0, 0), access);
        set_time(&tree.path("a.sgf"), long_ago());
        for dry in ["-n", ""] {
            shell(&tree, &format!("{AS_USER} -o a.sgf {dry}")).exits(code);
        }
        assert_eq!(tree.time("a.sgf") > long_ago(), code == 0);
    }
    let tree = shared_folder(&opening().with(EVENT, "a").text(), (1001, 100), "444");
    shell(&tree, &format!("{AS_USER} -o a.sgf -n && {AS_USER} -o a.sgf")).exits(0);
}

#[test]
#[ignore = "needs root"]
fn the_shell_may_redirect_from_and_to_a_folder_that_is_closed_to_this_user() {
    let tree = shared_folder(&game("a"), (1001, 100), "644");
    tree.write("closed/b.ngf", game("b"));
    tree.write("closed/all.sgf", "\n");
    let line = format!(
        "chmod 700 closed && {AS_USER} - -o a.sgf < closed/b.ngf && {AS_USER} >> closed/all.sgf"
    );
    shell(&tree, &line).succeeds();
    assert_eq!(events(&(tree.read("a.sgf") + &tree.read("closed/all.sgf"))), ["a", "b", "a"]);
}

#[test]
#[ignore = "needs root"]
fn nothing_is_copied_into_a_file_that_has_another_name() {
    for link in ["ln a.sgf backup", "mv a.sgf backup && ln -s backup a.sgf"] {
        let tree = shared_folder(&game("a"), (0, 0), "666");
        let before = tree.read("a.sgf");
        shell(&tree, link).exits(0);
        for dry in ["-n", ""] {
            shell(&tree, &format!("{AS_USER} --beside -f {dry}")).exits(1).says("it is a link");
        }
        shell(&tree, &format!("mv a.sgf moved && {AS_USER} --beside")).succeeds();
        assert_eq!(tree.read("backup"), before);
    }
}

#[test]
#[ignore = "needs root"]
fn a_link_in_the_place_of_the_draft_leaks_nothing() {
    let tree = shared_folder(&game("a"), (0, 0), "666");
    let before = tree.read("a.sgf");
    tree.write("secret", "for user 1001 only");
    give(&tree.path("secret"), (1001, 100), "600");
    // The pipe holds the run open until its draft has been swapped.
    let swap = "until ls .ngf2sgf-* >&2; do :; done; ln -sf secret .ngf2sgf-*; cat a.ngf";
    shell(&tree, &format!("({swap}) 2> /dev/null | {AS_USER} - -o a.sgf")).exits(1);
    assert_eq!(tree.read("a.sgf"), before);
}

/// The disk has room for the old file and the draft, but not for two new texts.
#[test]
#[ignore = "needs root"]
fn a_disk_with_no_room_for_the_copy_leaves_the_old_file_whole_and_no_draft() {
    for flags in ["-d disk", "-o disk/a.sgf", "--check --index disk/a.sgf"] {
        let tree = shared_folder(&(game("a") + &many_games(3000)), (0, 0), "666");
        if flags.contains("index") {
            tree.write("a.sgf", tree.feed("--check --index -", game("a")).stdout);
        }
        let fresh =
            tree.run(if flags.contains("index") { "a.ngf --check --index -" } else { "a.ngf" });
        let [tight, enough] = [15, 22].map(|tenths| fresh.stdout.len() * tenths / 10);
        let line = format!(
            "mkdir disk && mount -t tmpfs -o size={tight} none disk && cp -p a.sgf disk && \
             ! {AS_USER} {flags} && cp -a disk seen && mount -o remount,size={enough} disk && \
             {AS_USER} {flags} && cp -p disk/a.sgf mended"
        );
        shell(&tree, &format!("unshare --mount sh -c '{line}'")).exits(0).says("No space left");
        assert_eq!(tree.files("seen"), ["a.sgf"]);
        assert!(
            tree.read("seen/a.sgf") == tree.read("a.sgf") && tree.read("mended") == fresh.stdout
        );
        assert_eq!(access_to(&tree.path("mended")), access_to(&tree.path("a.sgf")));
    }
}

/// Each call that writes is the last in turn. The manual says how to mend a partial file.
#[test]
#[ignore = "needs root and strace"]
fn a_kill_during_the_copy_leaves_a_whole_file_or_one_that_cannot_pass_for_whole() {
    let mut partial_files = 0;
    for (call, nth) in
        ["write", "copy_file_range"].into_iter().flat_map(|it| (1..8).map(move |nth| (it, nth)))
    {
        let tree = shared_folder(&game("a"), (0, 0), "666");
        let (old, fresh) = (tree.read("a.sgf"), tree.run("a.ngf").stdout);
        let strace = format!("strace -o /dev/null -e inject={call}:signal=KILL:when={nth}");
        shell(&tree, &format!("{strace} {AS_USER} --beside"));
        if ![old.trim_end(), fresh.trim_end()].contains(&tree.read("a.sgf").trim_end()) {
            partial_files += 1;
            shell(&tree, &format!("{AS_USER} --beside")).exits(1).says("not readable SGF");
            shell(&tree, "cat .ngf2sgf-*.tmp > a.sgf && rm .ngf2sgf-*.tmp").exits(0);
        }
        shell(&tree, &format!("{AS_USER} --beside")).succeeds();
        assert_eq!(tree.read("a.sgf"), fresh);
    }
    assert!(partial_files > 0);
}

/// The test is the other run here. It holds the lock until this run has asked for it.
#[test]
#[ignore = "needs root and strace"]
fn a_run_waits_for_the_copy_of_another_and_sees_what_that_has_written() {
    let theirs = sgf_of(&ngf_of("Baa").text());
    for (is_copying, said) in [(false, "it has changed during this run"), (true, "the only copy")] {
        let tree = shared_folder(&game("a"), (0, 0), "666");
        let file = fs::File::open(tree.path("a.sgf")).unwrap();
        // A shared lock lets the run compare the file, and stops it only at its copy.
        if is_copying {
            file.lock().unwrap();
            tree.write("a.sgf", "");
        } else {
            file.lock_shared().unwrap();
        }
        tree.write("calls", "");
        let line = format!("strace -o calls -e flock {AS_USER} -o a.sgf");
        std::thread::scope(|scope| {
            let run = scope.spawn(|| shell(&tree, &line));
            while !run.is_finished() && !tree.read("calls").contains("EAGAIN") {}
            tree.write("a.sgf", &theirs);
            file.unlock().unwrap();
            run.join().unwrap().exits(1).says(said);
        });
        assert_eq!((tree.read("a.sgf"), tree.files(".").len()), (theirs.clone(), 4));
    }
}

#[test]
#[ignore = "needs root and strace"]
fn a_disk_without_locks_takes_a_copy_but_a_lock_that_fails_is_an_error() {
    for (error, code) in
        [("ENOLCK", 0), ("ENOSYS", 0), ("EOPNOTSUPP", 0), ("EINVAL", 0), ("EIO", 1)]
    {
        let tree = shared_folder(&game("a"), (0, 0), "666");
        let strace = format!("strace -o /dev/null -e inject=flock:error={error}");
        shell(&tree, &format!("{strace} {AS_USER} -o a.sgf")).exits(code);
        assert_eq!(tree.read("a.sgf") == tree.run("a.ngf").stdout, code == 0, "{error}");
    }
}

#[test]
#[ignore = "needs root"]
fn two_users_who_share_a_folder_keep_their_access() {
    let (first, second, stranger) = (1001, 1002, 1003);
    for shared in ["u::7 u:1001:7 u:1002:7 g::0 m::7 o::0", "u::7 u:1002:7 g::5 m::7 o::0"] {
        let tree = Tree::of(&[("a.ngf", &game("a"))]);
        let program = env!("CARGO_BIN_EXE_ngf2sgf");
        shell(
            &tree,
            &format!("cp '{program}' run && mkdir sgf && chown {first} sgf && chmod 755 . *"),
        );
        for kind in [ACCESS_LIST, DEFAULT_LIST] {
            xattr::set(tree.path("sgf"), kind, &list(shared)).unwrap();
        }
        shell(&tree, "chmod o+x sgf");
        let run_as = |user: u32, group: u32, line: &str| {
            shell(&tree, &format!("setpriv --reuid {user} --regid {group} --clear-groups {line}"))
        };
        for (games, user) in (1..).zip([first, second, first, second]) {
            let files = ["sgf/a.sgf", "sgf/r", "sgf/all"];
            let access =
                || files.map(|it| tree.path(it).exists().then(|| access_to(&tree.path(it))));
            let before = access();
            tree.write("a.ngf", game("a").repeat(games));
            run_as(user, user, "./run a.ngf -d sgf --report sgf/r").exits(0).says("1 ok");
            run_as(user, user, "./run a.ngf -o sgf/all").exits(0);
            assert!(games == 1 || access() == before);
            for file in files {
                let has = |user, group, right| {
                    run_as(user, group, &format!("test {right} {file}")).code == 0
                };
                for right in ["-r", "-w"] {
                    assert!(
                        has(first, first, right) && has(second, second, right),
                        "{file} {games}"
                    );
                    assert!(!has(stranger, second, right) && !has(stranger, stranger, right));
                }
            }
        }
    }
}
