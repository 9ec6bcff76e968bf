//! The macro behind every list of diagnostic codes. The command compiles this file too.

/// Declares an enum whose variants each have a stable code, and a cause that is also their doc.
macro_rules! kinds {
    ($(#[$doc:meta])* $name:ident { $(#[doc = $cause:literal] $kind:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $(#[doc = $cause] $kind,)* }

        impl $name {
            /// Every kind that this release knows.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The name of this kind in messages and reports. It never changes.
            pub fn code(self) -> &'static str {
                match self { $(Self::$kind => $code,)* }
            }

            /// What causes it, in a sentence.
            pub fn cause(self) -> &'static str {
                match self { $(Self::$kind => $cause.trim_start(),)* }
            }
        }
    };
}

pub(super) use kinds;
