//! The labels of a record's notes.

macro_rules! note_labels {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        /// The subject of a note. A note starts with its label and a colon, as does the line that
        /// it becomes in `GC`.
        ///
        /// ```
        /// use ngf2sgf::record::NoteLabel;
        ///
        /// assert_eq!(NoteLabel::of("Incomplete: 79 of 333 moves"), Some(NoteLabel::Incomplete));
        /// assert_eq!(NoteLabel::of("Played in the hall"), None);
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum NoteLabel { $($(#[$doc])* $name,)* }

        impl NoteLabel {
            /// Returns the label that `note` starts with, or `None` if it has no known label.
            pub fn of(note: &str) -> Option<Self> {
                let (label, _) = note.split_once(": ")?;
                match label {
                    $($text => Some(Self::$name),)*
                    _ => None,
                }
            }

            pub(crate) fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }
        }
    };
}

note_labels! {
    /// The time of day.
    Time = "Time",
    /// The result, as written in the record.
    Result = "Result",
    /// A remark in the header.
    Remark = "Remark",
    /// The record has fewer moves than its header states.
    Incomplete = "Incomplete",
    /// The komi.
    Komi = "Komi",
    /// The points given to Black.
    ReverseKomi = "Reverse komi",
    /// The date.
    Date = "Date",
    /// The main time.
    MainTime = "Main time",
    /// The main time and the byo-yomi.
    TimeLimit = "Time limit",
    /// The byo-yomi.
    Byoyomi = "Byo-yomi",
    /// The number of moves.
    MoveCount = "Move count",
    /// The numeric code of the result.
    ResultCode = "Result code",
    /// The margin of the win.
    Margin = "Margin",
    /// The numeric code of a rank.
    Level = "Level",
    /// The title line.
    Title = "Title",
}

impl NoteLabel {
    /// Returns `true` if a note with this label only preserves a header line that could not be
    /// fully parsed.
    pub fn repeats_a_header_line(self) -> bool {
        !matches!(self, Self::Time | Self::Result | Self::Remark | Self::Incomplete)
    }

    pub(crate) fn format_note(self, text: &str) -> String {
        [self.text(), ": ", text].concat()
    }
}
