//! Links the unwinder into the command on GNU/Linux: loading it is a tenth of a one-file run.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    let is_native = env::var("HOST").is_ok_and(|host| host == target);
    let has_default_linker = env::var_os("RUSTC_LINKER").is_none();
    if !(is_native && has_default_linker && target.ends_with("-linux-gnu") && cfg!(feature = "cli"))
    {
        return;
    }
    let Ok(found) = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output() else { return };
    let archive = String::from_utf8_lossy(found.stdout.trim_ascii());
    // Where the archive is missing, the shared library serves as usual.
    if Path::new(&*archive).is_absolute() {
        for argument in ["-Wl,--whole-archive", &archive, "-Wl,--no-whole-archive"] {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}
