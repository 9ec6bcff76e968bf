//! Builds GIB for tests.

/// The text of a record.
#[derive(Clone, Debug)]
pub struct Gib(pub String);

/// A clean record in the long form, with moves such as `Bcg Wgc B` and then further commands.
pub fn gib_of(moves: &str, commands: &[&str]) -> Gib {
    let command = |played: &str| match played.as_bytes() {
        &[color, x, y] => format!("STO {} {} {}", 1 + u8::from(color == b'W'), x - b'a', y - b'a'),
        _ => "SKI".into(),
    };
    let stones = moves.split_whitespace().filter(|played| played.len() > 1).count();
    let all = ["INI 0 &4".into()].into_iter().chain(moves.split_whitespace().map(command));
    let all: Vec<String> = all.chain(commands.iter().map(|it| it.to_string())).collect();
    let body: String = (1..)
        .zip(&all)
        .map(|(serial, it)| format!("{} 0 {serial}{} \n", &it[..3], &it[3..]))
        .collect();
    Gib(format!(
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
    ))
}

pub fn gib() -> Gib {
    gib_of(super::MOVES, &[])
}

impl Gib {
    /// Replaces the first place that has `from`.
    #[track_caller]
    pub fn with(self, from: &str, to: &str) -> Self {
        assert!(self.0.contains(from), "{from}");
        Self(self.0.replacen(from, to, 1))
    }

    /// Leaves out the lines that have any of these words.
    pub fn without(self, words: &str) -> Self {
        Self(
            self.0
                .split_inclusive('\n')
                .filter(|line| !words.split(' ').any(|it| line.contains(it)))
                .collect(),
        )
    }

    /// The form of 2025, which has only packed entries.
    pub fn short(self) -> Self {
        self.without("GAMERESULT GAMEWHITENAME GAMEBLACKNAME")
    }
}
