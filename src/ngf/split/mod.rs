//! Finds where records start and end. The contract:
//!
//! *A sound record that starts on a line of its own converts, whatever stands before or after it,
//! and no game goes missing without an error.*
//!
//! Nothing marks the start of a record, and a name can look like a move. So no line is judged as it
//! arrives. It waits until it is known to be in a header or not:
//!
//! 1. [`header_shape`] looks for a header that ends at the latest line. That is only a candidate,
//!    since the remains of one header can line up with the next by chance. Of two candidates that
//!    share lines, the less doubtful one stays.
//! 2. The lines that no header wants go, in order, to a [`section`], which follows the moves and
//!    comments of the record above them, and notices when what comes is another game.
//!
//! [`cutter`] owns all of the state, and is the only one to cut. An example:
//!
//! ```text
//!  1  Rated game   ┐ Lines 2, 6 and 12 are numbers, so this is a candidate. A first move
//!     ...          │ follows, which leaves it no doubt.
//! 12  2            ┘
//! 13  PMABBREER      The section has the two moves that line 12 states.
//! 14  PMACWEEEE
//! 15  Club night   ┐ A header cut short. With 19 to 26 it has the shape of a whole one, since
//! 16  9            │ lines 16, 20 and 26 are numbers, but a doubtful one: its komi is a name.
//! 17  wren 1D      │
//! 18  kite 2D      ┘
//! 19  Spring cup   ┐ At line 30 a better candidate ends, and takes its place. Lines 13 to 18 now
//! 20  9            │ go to the section. A board size among them shows another game, so they
//!     ...          │ are cut off.
//! 30  0            ┘
//! ```
//!
//! The result is a record (1 to 14), a `no-header` error (15 to 18) and a record (19 to 30).

mod cutter;
mod header_shape;
mod marked_line;
mod section;

pub use cutter::{NgfSplitter, NgfText, holds_ngf};
pub use marked_line::is_number_or_move;
