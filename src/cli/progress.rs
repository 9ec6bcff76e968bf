//! One line that shows how far a long run has got.
//!
//! Not indicatif: it links the maths library, whose loading slows down every one-file run.

use std::io::{self, Write};
use std::time::{Duration, Instant};

/// A run shorter than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(250);
const REDRAW: Duration = Duration::from_millis(80);
const BAR_WIDTH: u64 = 24;

pub struct Progress {
    next_draw: Instant,
    /// The width of the line on the screen.
    width: usize,
}

impl Progress {
    pub fn start() -> Self {
        Self { next_draw: Instant::now() + PATIENCE, width: 0 }
    }

    pub fn update(&mut self, inputs_done: u64, inputs: u64, games: u64) {
        let now = Instant::now();
        if now < self.next_draw {
            return;
        }
        // How long a single stream goes on is not known.
        let line = if inputs > 1 {
            let bar = "#".repeat((BAR_WIDTH * inputs_done / inputs) as usize);
            format!("[{bar:-<0$}] {inputs_done}/{inputs} files, {games} games", BAR_WIDTH as usize)
        } else {
            format!("converting: {games} games")
        };
        // The numbers only grow, so each line covers the one before.
        draw(&format!("\r{line}"));
        (self.next_draw, self.width) = (now + REDRAW, line.len());
    }

    pub fn clear(&mut self) {
        if self.width > 0 {
            draw(&format!("\r{}\r", " ".repeat(std::mem::take(&mut self.width))));
        }
    }
}

fn draw(text: &str) {
    // A terminal that has gone away is no reason to stop converting.
    let _ = io::stderr().write_all(text.as_bytes());
}
