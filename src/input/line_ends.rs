//! Finds the ends of lines (LF, CR, CR LF or CR CR LF) wherever reads happen to split them.

/// A CR ends its line at once, so that a live pipe never waits to see whether LF follows.
#[derive(Debug, Default)]
pub(super) struct LineEnds {
    /// The CRs just passed that an LF would still belong to.
    open_returns: u8,
}

impl LineEnds {
    /// Whether the next byte is sure to be text or a line end of its own.
    pub fn is_settled(&self) -> bool {
        self.open_returns == 0
    }

    /// Takes a line, or a piece of one, off `chunk`. True if that ends the line.
    pub fn take<'a>(&mut self, chunk: &mut &'a [u8]) -> (&'a [u8], bool) {
        match (self.open_returns, *chunk) {
            (0, _) | (_, []) => {}
            (_, [b'\n', rest @ ..]) => {
                (self.open_returns, *chunk) = (0, rest);
                return (&[], false);
            }
            (open, [b'\r', rest @ ..]) => {
                (self.open_returns, *chunk) = (2, rest);
                return (&[], open == 2);
            }
            (open, _) => {
                self.open_returns = 0;
                return (&[], open == 2);
            }
        }
        let Some(end) = memchr::memchr2(b'\n', b'\r', chunk) else {
            return (std::mem::take(chunk), false);
        };
        let text = &chunk[..end];
        let is_crlf = chunk[end..].starts_with(b"\r\n");
        self.open_returns = u8::from(chunk[end] == b'\r' && !is_crlf);
        *chunk = &chunk[end + 1 + usize::from(is_crlf)..];
        (text, true)
    }
}
