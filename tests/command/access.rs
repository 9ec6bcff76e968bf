//! Who may read and write a file that has been replaced, on Linux.

use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use crate::per_file::all_sizes;
use crate::*;

const ACCESS_LIST: &str = "system.posix_acl_access";
const DEFAULT_LIST: &str = "system.posix_acl_default";

/// An access list as Linux stores it, from entries such as `u::6 u:7:6 g::4 m::6 o::0`.
fn list(entries: &str) -> Vec<u8> {
    let bytes = entries.split(' ').flat_map(|entry| {
        let [kind, id, rights] = Vec::from_iter(entry.split(':'))[..] else { panic!("{entry}") };
        let tag = 1_u16 << ("u_g_mo".find(kind).unwrap() + usize::from(!id.is_empty()));
        let (rights, id) = (rights.parse::<u16>().unwrap(), id.parse().unwrap_or(u32::MAX));
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    });
    2_u32.to_le_bytes().into_iter().chain(bytes).collect()
}

#[test]
fn a_replaced_file_keeps_its_access_list_and_takes_none_from_its_folder() {
    let shared_with = |user: u32| list(&format!("u::6 u:{user}:6 g::0 m::6 o::4"));
    for (text, own) in
        all_sizes().into_iter().zip([Some(shared_with(1234)), None, Some(shared_with(7))])
    {
        for arguments in ["--beside", "-o a.sgf"] {
            let tree = Tree::of(&[("a.ngf", &text), ("a.sgf", "")]);
            let output = tree.path("a.sgf");
            if xattr::set(tree.path(""), DEFAULT_LIST, &shared_with(99)).is_err() {
                return eprintln!("SKIPPED: this disk has no access lists");
            }
            own.iter().for_each(|own| xattr::set(&output, ACCESS_LIST, own).unwrap());
            let mode = output.metadata().unwrap().mode();
            tree.run(&format!("a.ngf {arguments}")).exits(0);
            assert_eq!(xattr::get(&output, ACCESS_LIST).unwrap(), own);
            assert_eq!(output.metadata().unwrap().mode(), mode);
        }
    }
}

#[test]
fn only_the_rights_of_a_group_that_cannot_be_kept_are_dropped() {
    let (owner, group) = ((Some(1234), None), (None, Some(5678)));
    for (lost, before, after) in [
        (group, "664", "604"),
        (group, "646", "604"),
        (group, "606", "600"),
        (group, "u::6 u:7:6 g::6 g:8:4 m::6 o::4", "u::6 u:7:6 g::0 g:8:4 m::6 o::4"),
        (group, "u::6 u:7:6 g::0 m::6 o::4", "u::6 u:7:6 g::0 g:5678:0 m::6 o::4"),
        (group, "u::6 u:7:6 g::6 m::4 o::6", "u::6 u:7:6 g::0 g:5678:6 m::4 o::6"),
        (owner, "641", "u::6 u:1234:6 g::4 m::6 o::1"),
        (owner, "u::6 u:7:7 u:1234:5 g::5 m::6 o::0", "u::6 u:7:7 u:1234:7 g::5 m::6 o::0"),
        (owner, "u::6 u:7:7 g::6 m::5 o::2", "u::6 u:7:5 u:1234:6 g::4 m::7 o::2"),
    ] {
        let tree = Tree::of(&[("a.ngf", &game("a")), ("a.sgf", ""), ("expected", "")]);
        let set = |name: &str, access: &str| match u32::from_str_radix(access, 8) {
            Ok(mode) => fs::set_permissions(tree.path(name), fs::Permissions::from_mode(mode)),
            Err(_) => xattr::set(tree.path(name), ACCESS_LIST, &list(access)),
        };
        let prepared = set("a.sgf", before).and(set("expected", after));
        if prepared.and(chown(tree.path("a.sgf"), lost.0, lost.1)).is_err() {
            return eprintln!("SKIPPED: this needs root, and a disk with access lists");
        }
        shell(&tree, r#"setpriv --bounding-set -chown "$0" a.ngf --beside"#).exits(0);
        let access = |name: &str| {
            let path = tree.path(name);
            (path.metadata().unwrap().mode(), xattr::get(path, ACCESS_LIST).unwrap())
        };
        assert_eq!(access("a.sgf"), access("expected"), "{before}");
    }
}

#[test]
#[ignore = "needs root, and .ci/disks runs it"]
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
            tree.write("a.ngf", game("a").repeat(games));
            run_as(user, user, "./run a.ngf -d sgf --report sgf/r").exits(0).says("1 ok");
            run_as(user, user, "./run a.ngf -o sgf/all").exits(0);
            for file in ["sgf/a.sgf", "sgf/r", "sgf/all"] {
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
