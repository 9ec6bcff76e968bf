//! Every kind of error and warning, with its code and its cause.

/// Declares an enum in which each variant has a stable code, and a doc comment that `cause`
/// returns.
macro_rules! kinds {
    ($(#[$doc:meta])* $name:ident { $(#[doc = $cause:literal] $kind:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $(#[doc = $cause] $kind,)* }

        impl $name {
            /// All kinds in this release.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Returns the code that identifies this kind in messages and reports. Codes never
            /// change.
            pub fn code(self) -> &'static str {
                match self { $(Self::$kind => $code,)* }
            }

            /// Returns a one-sentence description of the cause.
            pub fn cause(self) -> &'static str {
                match self { $(Self::$kind => $cause.trim_start(),)* }
            }
        }
    };
}

kinds! {
    /// Why a record could not be converted.
    ErrorKind {
        /// The input could not be read.
        Read = "read-failed",
        /// The input is empty.
        Empty = "empty-input",
        /// The input is another kind of file, such as SGF or ZIP, or changes its format or encoding.
        OtherFormat = "other-format",
        /// A record has no complete header, or a GIB record has no body.
        NoHeader = "no-header",
        /// A line or a record exceeds a size limit.
        Limit = "limit-exceeded",
        /// The board size is not from 2 to 25.
        Size = "bad-size",
        /// The handicap is not from 0 to 9, or the board has no star points for it.
        Handicap = "bad-handicap",
        /// A move is off the board or has no colour, or other text is among the moves.
        Move = "bad-move",
    }
}

kinds! {
    /// A problem in a record that was still converted.
    WarningKind {
        /// There is text above the header.
        Caption = "caption",
        /// Blank lines let the header be read in two ways.
        AmbiguousHeader = "ambiguous-header",
        /// No rank or result word confirms the encoding.
        EncodingGuess = "encoding-guess",
        /// Some bytes are not valid in the record's encoding.
        InvalidBytes = "invalid-bytes",
        /// A name ends in the middle of a character.
        CutName = "cut-name",
        /// The byo-yomi line is unreadable.
        Byoyomi = "bad-byoyomi",
        /// The komi is missing, unreadable or impossible.
        Komi = "bad-komi",
        /// The totals in the result imply another komi.
        KomiMismatch = "komi-mismatch",
        /// The date, or the time after it, is unreadable.
        Date = "bad-date",
        /// The main time is unreadable.
        MainTime = "bad-main-time",
        /// The result is unreadable, wholly or in part.
        Result = "bad-result",
        /// The move count is unreadable or wrong, or the record is truncated.
        MoveCount = "move-count",
        /// A move's counter is out of sequence.
        MoveCounter = "move-counter",
        /// A move's two pairs of coordinates differ.
        CoordinateMismatch = "coordinate-mismatch",
        /// The last move is truncated.
        CutMove = "cut-move",
        /// Text follows the last move.
        TrailingText = "trailing-text",
        /// A move breaks the rules of Go.
        IllegalMove = "illegal-move",
        /// The comment count is missing or wrong.
        CommentCount = "comment-count",
        /// A comment is not closed.
        CutComment = "cut-comment",
        /// A comment is for a move that the record does not have.
        CommentMove = "comment-move",
        /// The record confirms a different encoding from the one that was specified.
        EncodingMismatch = "encoding-mismatch",
        /// The komi seems to be Black's, but only one part of the record says so.
        ReverseKomi = "reverse-komi",
        /// A GIB player's level is unreadable, or is not the rank beside the name.
        Rank = "bad-rank",
        /// The header and the body of a GIB record do not state the same handicap.
        HandicapMismatch = "handicap-mismatch",
        /// A GIB record takes a move back.
        TakeBack = "take-back",
        /// A GIB record has an unknown command.
        UnknownCommand = "unknown-command",
        /// A GIB record has a review or commentary after the game.
        Commentary = "commentary",
        /// A GIB player's name is not in the script of that player's country, and may be garbled.
        WrongScript = "wrong-script",
        /// Black has handicap stones and the first move too, so the handicap may be wrong.
        BlackFirst = "black-first",
        /// White has the first move on an empty board, so the handicap may be missing.
        WhiteFirst = "white-first",
        /// The end of a truncated record may be joined to the title.
        Title = "bad-title",
    }
}
