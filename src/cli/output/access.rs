//! Gives a draft the access rights of the file that it replaces, on Linux and macOS.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use xattr::FileExt;

const ACCESS_LIST: &str = "system.posix_acl_access";

/// Gives the draft the owner, group, mode and access list of the file at `path`, if there is one.
/// If the group cannot be kept, its rights are given to nobody.
pub fn copy_access(path: &Path, draft: &File) -> io::Result<()> {
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    // Only root may give a file away, but anyone may choose among their own groups.
    let _ = fchown(draft, Some(old.uid()), None);
    let _ = fchown(draft, None, Some(old.gid()));
    // The draft may have taken a list from its folder.
    let _ = draft.remove_xattr(ACCESS_LIST);
    let new = draft.metadata()?;
    let (has_owner, has_group) = (new.uid() == old.uid(), new.gid() == old.gid());

    let stored = xattr::get_deref(path, ACCESS_LIST).ok().flatten();
    if stored.is_some() || !has_owner {
        let mut list = stored.as_deref().map_or_else(|| List::of_mode(old.mode()), List::read);
        if !has_owner {
            list.name_the_owner(old.uid());
        }
        if !has_group {
            list.drop_the_group(old.gid());
        }
        if draft.set_xattr(ACCESS_LIST, &list.bytes()).is_ok() {
            return Ok(());
        }
    }
    let (owner, group, others) = (old.mode() & 0o700, old.mode() & 0o070, old.mode() & 0o007);
    let mode = match stored {
        None if has_group => owner + group + others,
        // The members of the old group now count as others.
        None => owner + (others & group >> 3),
        // So would anyone whom the list keeps out.
        Some(_) => owner,
    };
    // Some disks cannot set a mode. The draft then stays as private as it started.
    let _ = draft.set_permissions(Permissions::from_mode(mode));
    Ok(())
}

/// An access list of Linux: the rights for each tag and id, in the order that the system wants.
struct List(BTreeMap<(u16, u32), u16>);

const NO_ID: u32 = u32::MAX;
const OWNER: (u16, u32) = (1, NO_ID);
const NAMED_USER: u16 = 2;
const GROUP: (u16, u32) = (4, NO_ID);
const NAMED_GROUP: u16 = 8;
/// The most that any entry gives, apart from those of the owner and the others.
const MASK: (u16, u32) = (16, NO_ID);
const OTHERS: (u16, u32) = (32, NO_ID);
const VERSION: [u8; 4] = 2_u32.to_le_bytes();

impl List {
    fn of_mode(mode: u32) -> Self {
        let entries = [(OWNER, 6), (GROUP, 3), (MASK, 3), (OTHERS, 0)];
        Self(entries.map(|(entry, shift)| (entry, (mode >> shift & 0o7) as u16)).into())
    }

    fn read(bytes: &[u8]) -> Self {
        let entry = |&[a, b, c, d, id @ ..]: &[u8; 8]| {
            ((u16::from_le_bytes([a, b]), u32::from_le_bytes(id)), u16::from_le_bytes([c, d]))
        };
        Self(
            bytes
                .get(VERSION.len()..)
                .unwrap_or_default()
                .as_chunks()
                .0
                .iter()
                .map(entry)
                .collect(),
        )
    }

    fn bytes(&self) -> Vec<u8> {
        let entries = self.0.iter().flat_map(|((tag, id), rights)| {
            [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
        });
        VERSION.into_iter().chain(entries).collect()
    }

    fn rights(&self, entry: (u16, u32)) -> u16 {
        self.0.get(&entry).copied().unwrap_or(0)
    }

    /// Gives the old owner's rights an entry of their own. The mask must let them through, so what
    /// it gains is taken from the entries that it used to limit.
    fn name_the_owner(&mut self, user: u32) {
        let (rights, mask) = (self.rights(OWNER), self.rights(MASK));
        let limited = self.0.iter_mut().filter(|(entry, _)| ![OWNER, OTHERS].contains(entry));
        limited.for_each(|(_, limited)| *limited &= mask | !rights);
        self.0.insert(MASK, mask | rights);
        let beyond_mask = self.rights((NAMED_USER, user)) & !mask;
        self.0.insert((NAMED_USER, user), beyond_mask | rights);
    }

    /// The members of the old group would now count as others. If that gave them more than they
    /// had, they get an entry of their own.
    fn drop_the_group(&mut self, group: u32) {
        let rights = self.0.insert(GROUP, 0).unwrap_or(0);
        if self.rights(OTHERS) & !(rights & self.rights(MASK)) != 0 {
            self.0.entry((NAMED_GROUP, group)).or_insert(rights);
        }
    }
}
