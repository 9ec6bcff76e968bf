//! The labels of a record's notes.

macro_rules! note_labels {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        /// What a note is about. A note starts with its label and a colon, and so does each line
        /// that it becomes in `GC`.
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
            /// The label that a note starts with, if it has one of these.
            pub fn of(note: &str) -> Option<Self> {
                match note.split_once(": ")?.0 {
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
    /// The result, as the record words it.
    Result = "Result",
    /// A remark in the header.
    Remark = "Remark",
    /// The record has fewer moves than it says.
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
    /// The number that stands for the result.
    ResultCode = "Result code",
    /// The margin of the win.
    Margin = "Margin",
    /// The number that stands for a rank.
    Level = "Level",
    /// The line with the title.
    Title = "Title",
}

impl NoteLabel {
    /// Whether such a note only repeats a header line that could not be read in full.
    pub fn repeats_a_header_line(self) -> bool {
        !matches!(self, Self::Time | Self::Result | Self::Remark | Self::Incomplete)
    }

    pub(crate) fn format_note(self, text: &str) -> String {
        [self.text(), ": ", text].concat()
    }
}
