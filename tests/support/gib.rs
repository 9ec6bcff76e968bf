//! Builds GIB for tests.

use std::fmt::Write;

/// The text of a record.
#[derive(Clone, Debug)]
pub struct Gib {
    pub text: String,
}

/// Returns a valid long-form record with moves such as `Bcg Wgc B`, followed by `commands`.
pub fn gib_of(moves: &str, commands: &[&str]) -> Gib {
    let command = |played: &str| match played.as_bytes() {
        &[color, x, y] => format!("STO {} {} {}", 1 + u8::from(color == b'W'), x - b'a', y - b'a'),
        _ => "SKI".into(),
    };
    let stones = moves.split_whitespace().filter(|played| played.len() > 1).count();
    let mut all = vec![String::from("INI 0 &4")];
    all.extend(moves.split_whitespace().map(command));
    all.extend(commands.iter().map(ToString::to_string));
    let mut body = String::new();
    for (serial, command) in (1..).zip(&all) {
        let (name, arguments) = command.split_at(3);
        writeln!(body, "{name} 0 {serial}{arguments} ").unwrap();
    }
    let text = format!(
        "\\HS\n\
         \\[GAMERESULT=black wins by resignation\\]\n\
         \\[GAMEWHITENAME=kestrel (4D)\\]\n\
         \\[GAMEBLACKNAME=marten (3K)\\]\n\
         \\[GAMEINFOMAIN=GBKIND:3,GTYPE:0,GCDT:0,GTIME:600-30-3,GRLT:3,ZIPSU:0,DUM:0,GONGJE:65,TCNT:{stones},AUSZ:0\\]\n\
         \\[GAMEINFOSUB=GNAMEF:0,GPLCF:0,GNAME:Club night,GDATE:2019- 4-12-20-15- 7,GPLC:www.example.org,GCMT:\\]\n\
         \\[WUSERINFO=WID:kestrel77,WLV:21,WNICK:W_0042,WNCD:3,WAID:60123,WIMG:photos.example.org/w.jpg\\]\n\
         \\[BUSERINFO=BID:marten88,BLV:15,BNICK:marten,BNCD:3,BAID:60124,BIMG:\\]\n\
         \\HE\n\\GS\n2 1 0\n{} 0 &4\n{body}\\GE\n",
        all.len()
    );
    Gib { text }
}

pub fn gib() -> Gib {
    gib_of(super::MOVES, &[])
}

impl Gib {
    /// Replaces the first occurrence of `from`, which must exist.
    #[track_caller]
    pub fn with(self, from: &str, to: &str) -> Self {
        assert!(self.text.contains(from), "{from}");
        Self { text: self.text.replacen(from, to, 1) }
    }

    /// Removes the lines that contain any of the space-separated `words`.
    pub fn without(self, words: &str) -> Self {
        let has_word = |line: &str| words.split(' ').any(|word| line.contains(word));
        Self { text: self.text.split_inclusive('\n').filter(|line| !has_word(line)).collect() }
    }

    /// Converts to the short form of 2025, which has only packed entries.
    pub fn short(self) -> Self {
        self.without("GAMERESULT GAMEWHITENAME GAMEBLACKNAME")
    }
}
