//! A shortcut past most of every input: a run of moves in which nothing is to be decided.

use crate::ngf::move_syntax::{MOVE_BYTES, MOVE_STARTS};

/// Lines that [`crate::ngf::move_syntax`] would read as moves in sequence, none of them a pass,
/// with no padding and all with the same line end.
pub(super) struct PlainMoves<'a> {
    lines: &'a [u8],
    line_bytes: usize,
}

impl<'a> PlainMoves<'a> {
    /// The run at the start of a chunk that goes on from the move with this counter.
    pub fn after(counter: u16, chunk: &'a [u8]) -> Self {
        let starts = MOVE_STARTS.get(usize::from(counter) + 1..).unwrap_or_default();
        match chunk.get(MOVE_BYTES) {
            Some(b'\r') => Self::of::<{ MOVE_BYTES + 2 }>(chunk, starts, b"\r\n"),
            _ => Self::of::<{ MOVE_BYTES + 1 }>(chunk, starts, b"\n"),
        }
    }

    fn of<const LINE_BYTES: usize>(chunk: &'a [u8], starts: &[[u8; 4]], line_end: &[u8]) -> Self {
        // The four coordinates are tested at once. The top three bits of a capital are 010, which
        // no padding and no line end has.
        const TOP_BITS: u32 = u32::from_le_bytes([0b1110_0000; 4]);
        const CAPITALS: u32 = u32::from_le_bytes([0b0100_0000; 4]);
        let is_plain = |(line, start): &(&[u8; LINE_BYTES], &[u8; 4])| {
            line.starts_with(*start)
                && matches!(line[4], b'B' | b'W')
                && u32::from_le_bytes([line[5], line[6], line[7], line[8]]) & TOP_BITS == CAPITALS
                && line[5] != b'A'
                && line.ends_with(line_end)
        };
        let (lines, _) = chunk.as_chunks::<LINE_BYTES>();
        let count = lines.iter().zip(starts).take_while(is_plain).count();
        Self { lines: &chunk[..count * LINE_BYTES], line_bytes: LINE_BYTES }
    }

    pub fn count(&self) -> usize {
        self.lines.len() / self.line_bytes
    }

    /// Appends the first `count` lines with LF line ends, and gives the bytes that they took up.
    pub fn copy_to(&self, count: usize, out: &mut Vec<u8>) -> usize {
        let lines = &self.lines[..count * self.line_bytes];
        if self.line_bytes == MOVE_BYTES + 1 {
            out.extend_from_slice(lines);
        } else {
            let with_lf = |&[letters @ .., _, _]: &[u8; MOVE_BYTES + 2]| {
                let mut line = [b'\n'; MOVE_BYTES + 1];
                line[..MOVE_BYTES].copy_from_slice(&letters);
                line
            };
            out.extend(lines.as_chunks().0.iter().flat_map(with_lf));
        }
        lines.len()
    }
}
