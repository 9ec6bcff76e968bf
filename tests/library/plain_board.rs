//! A naive implementation of the rules of Go, as an oracle for the fast replay.

use std::collections::{BTreeMap, BTreeSet};

use ngf2sgf::record::Color;
use ngf2sgf::replay::Violation;

pub type Point = (u8, u8);

#[derive(Clone)]
pub struct PlainBoard {
    size: u8,
    pub stones: BTreeMap<Point, Color>,
    /// The position before the last move, which a ko recapture would bring back.
    earlier: BTreeMap<Point, Color>,
}

impl PlainBoard {
    pub fn new(size: u8) -> Self {
        Self { size, stones: BTreeMap::new(), earlier: BTreeMap::new() }
    }

    pub fn play(&mut self, color: Color, point: Option<Point>) -> Result<(), Violation> {
        let mut next = self.clone();
        if let Some(point) = point {
            if next.stones.insert(point, color).is_some() {
                return Err(Violation::Occupied);
            }
            for neighbour in self.neighbours(point) {
                if next.stones.get(&neighbour) == Some(&color.opponent()) {
                    let dead = next.dead_chain(neighbour);
                    next.stones.retain(|stone, _| !dead.contains(stone));
                }
            }
            if !next.dead_chain(point).is_empty() {
                return Err(Violation::Suicide);
            }
            if next.stones == self.earlier {
                return Err(Violation::Ko);
            }
        }
        self.earlier = std::mem::replace(&mut self.stones, next.stones);
        Ok(())
    }

    fn neighbours(&self, (x, y): Point) -> Vec<Point> {
        let all = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        all.into_iter().filter(|&(x, y)| x < self.size && y < self.size).collect()
    }

    /// Returns the chain at `start`, or an empty set if it has a liberty.
    fn dead_chain(&self, start: Point) -> BTreeSet<Point> {
        let mut chain = BTreeSet::from([start]);
        let mut open = vec![start];
        while let Some(point) = open.pop() {
            for next in self.neighbours(point) {
                match self.stones.get(&next) {
                    None => return BTreeSet::new(),
                    Some(color) if *color == self.stones[&start] && chain.insert(next) => {
                        open.push(next);
                    }
                    Some(_) => {}
                }
            }
        }
        chain
    }
}
