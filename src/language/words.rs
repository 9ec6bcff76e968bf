//! The words of ranks and results in every language. To add a language, add rows here.

use crate::record::Color::{Black, White};
use crate::record::Grade::{Dan, Kyu, Professional};
use crate::record::Outcome::{Draw, Unknown, Void};
use crate::record::Victory::{Forfeit, Resignation, Time};
use crate::record::{Color, Grade, Outcome, Victory};
#[allow(clippy::enum_glob_use, reason = "the table below uses every variant")]
use Word::*;

/// What a word means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Side(Color),
    Wins,
    Loses,
    /// How a game was decided. It can be said of the winner or of the loser.
    Reason(Victory),
    /// Something that the loser did, so a side named with only this word has lost.
    LoserAction(Victory),
    /// Introduces a margin or a reason. A `LoserAction` after it does not imply who lost: "Black by
    /// resignation" does not say that Black resigned, and so has no winner.
    By,
    /// Introduces a reason, but never a margin. A `LoserAction` after it does not imply who lost.
    Because,
    /// Introduces a time or a move number.
    After,
    /// An outcome with no winner.
    NoWinner(Outcome),
    Points,
    /// `子`, which is one point on the server but two in Chinese counting.
    Stones,
    Half,
    /// Joins a denominator to the numerator after it.
    PartsOf,
    Moves,
    Filler,
    Rank(Grade),
    /// The "first" of first dan.
    First,
    Amateur,
}

#[rustfmt::skip]
pub const HAN_NUMERALS: &[(char, u8)] = &[
    ('一', 1), ('二', 2), ('两', 2), ('兩', 2), ('三', 3), ('四', 4), ('五', 5), ('六', 6), ('七', 7),
    ('八', 8), ('九', 9), ('十', 10), ('百', 100),
];

/// 백, which is 100, is left out because it also means White.
#[rustfmt::skip]
pub const KOREAN_NUMERALS: &[(char, u8)] = &[
    ('일', 1), ('한', 1), ('이', 2), ('두', 2), ('삼', 3), ('세', 3), ('사', 4), ('네', 4), ('오', 5),
    ('육', 6), ('칠', 7), ('팔', 8), ('구', 9), ('십', 10),
];

/// Each meaning with its spellings, in lowercase and separated by `|`. The longest match wins.
#[rustfmt::skip]
pub const WORDS: &[(Word, &str)] = &[
    // English
    (Side(Black), "black|black's|b"),
    (Side(White), "white|white's|w"),
    (Wins, "win|wins|won|winner|victory|+"),
    (Loses, "lose|loses|lost|loss"),
    (Reason(Resignation), "r"),
    (LoserAction(Resignation), "resi|resig|resign|resigns|resigned|resigning|resignation"),
    (Reason(Time), "time|t"),
    (LoserAction(Time), "timeout|time out|time-out|timed out|out of time|time over|time forfeit"),
    (LoserAction(Time), "forfeits on time|forfeited on time|forfeit on time|forfeits by time"),
    (Reason(Forfeit), "default|walkover|f"),
    (LoserAction(Forfeit), "forfeit|forfeits|forfeited|forfeiture|foul|illegal move|disqualification"),
    (LoserAction(Forfeit), "disconnect|disconnects|disconnected|disconnection|disqualified"),
    (By, "by"),
    (Because, "on|due to"),
    (After, "after|in|at"),
    (NoWinner(Draw), "draw|drawn|jigo|tie|tied"),
    (NoWinner(Void), "void|no result|no contest|stopped|cancelled|canceled|aborted|annulled"),
    (NoWinner(Unknown), "progressing|in progress|playing|ongoing|unfinished"),
    (Points, "point|points|pt|pts|moku"),
    (Half, "half"),
    (Moves, "move|moves"),
    (Filler, "a|the|and|game|is|has|ran|with|triple ko"),
    (Rank(Kyu), "k|kyu"),
    (Rank(Dan), "d|dan"),
    (Rank(Professional), "p|dp|pro"),

    // Korean
    (Side(Black), "흑"),
    (Side(White), "백"),
    (Wins, "승|승리|이김"),
    (Loses, "패|패배"),
    (Reason(Resignation), "불계"),
    (LoserAction(Resignation), "투료|투석"),
    (Reason(Time), "시간"),
    (LoserAction(Time), "시간초과|시간 초과"),
    (Reason(Forfeit), "부전|몰수"),
    (LoserAction(Forfeit), "반칙|기권|실격|접속끊김|접속 끊김"),
    (By, "로|으로"),
    (NoWinner(Draw), "무승부|빅|화국"),
    (NoWinner(Void), "무효|중지|중단|취소|대국중지|대국중단"),
    (NoWinner(Unknown), "진행중|진행 중|대국중"),
    (Points, "집|호|점"),
    (Half, "반"),
    (Moves, "수"),
    (Filler, "대국|끝|완|총|만에|이|의|차|삼패|장생"),
    (Rank(Kyu), "급"),
    (Rank(Dan), "단"),
    (Rank(Professional), "프로"),
    (First, "초"),
    (Amateur, "아마"),

    // Japanese
    (Side(Black), "黒"),
    (Side(White), "白"),
    (Wins, "勝|勝ち|勝利"),
    (Loses, "負|負け|敗"),
    (Reason(Resignation), "中押|中押し"),
    (LoserAction(Resignation), "投了"),
    (Reason(Time), "時間"),
    (LoserAction(Time), "時間切れ|時間切"),
    (Reason(Forfeit), "不戦"),
    (LoserAction(Forfeit), "反則|棄権|失格|切断|接続切れ"),
    (By, "で|により"),
    (NoWinner(Draw), "持碁|ジゴ|引き分け|引分"),
    (NoWinner(Void), "無勝負|無効|中止|中断|対局中止|対局中断"),
    (NoWinner(Unknown), "対局中|進行中"),
    (Points, "目"),
    (Half, "半"),
    (Moves, "手"),
    (Filler, "対局|完|番|の|が|まで|です|差|以下略|三コウ|長生"),
    (Rank(Kyu), "級"),
    (Rank(Dan), "段"),
    (Rank(Professional), "プロ"),
    (First, "初"),
    (Amateur, "アマ"),

    // Chinese, simplified and traditional, except for the words shared with Japanese
    (Side(Black), "黑"),
    (Wins, "胜|胜利|获胜|獲勝|赢|贏"),
    (Loses, "负|败|输|輸"),
    (Reason(Resignation), "中盘|中盤|不计点|不計點"),
    (LoserAction(Resignation), "认输|認輸|投子"),
    (Reason(Time), "时间"),
    (LoserAction(Time), "超时|超時"),
    (Reason(Forfeit), "不战|不戰"),
    (LoserAction(Forfeit), "犯规|犯規|违规|違規|弃权|棄權|断线|斷線|掉线|掉線"),
    (NoWinner(Draw), "和|和棋|和局|平局"),
    (NoWinner(Void), "停止|无效|無效|无胜负|取消|对局中止|對局中止|对局中断|對局中斷"),
    (NoWinner(Unknown), "进行中|对局中|對局中"),
    (Points, "点|點"),
    (Stones, "子"),
    (PartsOf, "分之"),
    (Filler, "棋|方|对局|對局|又|共|执|執|判|三劫|四劫|长生"),
    (Rank(Kyu), "级"),
    (Rank(Professional), "职业|職業"),
    (Amateur, "业余|業餘"),

    // Thai
    (Side(Black), "ดำ"),
    (Side(White), "ขาว"),
    (Wins, "ชนะ"),
    (Loses, "แพ้"),
    (LoserAction(Resignation), "ยอมแพ้"),
    (Reason(Time), "เวลา"),
    (LoserAction(Time), "หมดเวลา|เวลาหมด"),
    (Reason(Forfeit), "บาย"),
    (LoserAction(Forfeit), "ฟาวล์|ผิดกติกา"),
    (By, "ด้วย|โดย|เพราะ"),
    (NoWinner(Draw), "เสมอ"),
    (NoWinner(Void), "ยกเลิก|โมฆะ"),
    (NoWinner(Unknown), "กำลังเล่น|กำลังแข่ง"),
    (Points, "แต้ม|คะแนน"),
    (Half, "ครึ่ง"),
    (Moves, "ตา"),
    (Filler, "หมาก|ฝ่าย|สี|การ|เกม"),
    (Rank(Kyu), "คิว"),
    (Rank(Dan), "ดั้ง"),
    (Rank(Professional), "โปร"),
];
