//! Whether a word in Latin letters is one that a European or Vietnamese name could be.
//!
//! A nickname often has a Chinese or Korean character before or after some ASCII, and misread as
//! UTF-8 that gives an accented letter at the edge of a word: `king毛` becomes `kingë`. Real words
//! have few such edges, which the tables list.

/// A last letter, and the letters that stand before it in names such as José, Tomáš and Mäkelä.
#[rustfmt::skip]
const ENDINGS: &[(&str, &str)] = &[
    ("á", "bcdehjklnoprstvzčšž"), ("é", "bcdfhlmnoprstuvzñ"), ("í", "abcdghjlmnprstuvčřšž"), ("ó", "bcdegjklmnrstz"),
    ("ú", "dhlst"), ("ý", "bcdghklmnprstv"), ("à", "chilnortvz"), ("è", "dlnorsu"), ("ì", "hlmn"),
    ("ò", "cdlnrt"), ("ù", "dhrt"), ("ê", "hltu"), ("ô", "dgtđ"), ("ã", "hlmnou"), ("õ", "v"),
    ("ë", "aeilmnorst"), ("ä", "hijklmnprstvyä"), ("ö", "dhijklmnrstvö"), ("ü", "cklmnrstz"),
    ("ø", "bdjmrs"), ("å", "ekmr"), ("æ", "b"), ("ß", "aeiouäöü"), ("ð", "aeiruáíóö"), ("ñ", "aeiu"),
    ("ı", "bcdgklmnprstxzçğş"), ("ç", "aeinoruıü"), ("ş", "aeiouıü"), ("ğ", "aiuı"),
    ("š", "aeijklnorsuyáéíúýļņů"), ("ž", "aeioruváíıů"), ("č", "aeiloruáí"), ("ć", "aeijouyłś"),
    ("ř", "aeiouáíý"), ("ň", "aeiouáů"), ("ť", "aeosuš"), ("ď", "aeou"), ("ľ", "aeáo"), ("ů", "cdklnv"),
    ("ł", "aeiosuyóą"), ("ń", "aeiouy"), ("ś", "aeiouy"), ("ż", "aeiouyół"), ("ź", "adeo"),
    ("ą", "cjklnrwz"), ("ę", "cijklnrwz"), ("ė", "dgjklmnrtvzčšž"), ("ő", "dghjklmnrstz"), ("ű", "hrtz"),
    ("ă", "bcdilmnrstuvzșşțţ"), ("ș", "aeiouă"), ("țţ", "aeinuă"),
    ("ōū", "dghjkmnrsty"), ("āēīǎěǐǒǔǖǘǚǜ", "bhijlmnqsuwxyz"), ("ũĩ", "hlsv"), ("ươ", "dhmstư"),
    ("ə", "bcdfhlmnqrstvxyzçş"),
];

/// A first letter in lower case, and the letters that follow it in names such as émile and łukasz.
/// A capital may start any word.
const BEGINNINGS: &[(&str, &str)] =
    &[("é", "dlmrtv"), ("ö", "mnz"), ("å", "ks"), ("á", "ln"), ("ł", "au"), ("çšžčşđ", "aeiou")];

/// The capitals that a common legacy character can be misread as, which need their usual letters.
const RISKY_CAPITALS: &[(&str, &str)] = &[
    ("ŽŻ", "abdeimnouvyáíóďų"),
    ("İ", "bcdhklmnprstvxyzçğş"),
    ("ĽĢĶĻŤ", "aeiuú"),
    ("ĪŪƯ", "nrs"),
    ("ĤĦĨĬĮĲĴĹĿŦŨŬŮŰŲŴŶŸŹ", "r"),
];

/// The letters of the European languages, and of Vietnamese and pinyin.
pub(super) fn is_latin(c: char) -> bool {
    let is_in_range =
        matches!(u32::from(c), 0xc0..0x180 | 0x1cd..0x1dd | 0x218..0x21c | 0x1e00..0x1f00);
    is_in_range && !"×÷ĸĲĳĿŀŉſ".contains(c) || "ƠơƯưƏə".contains(c)
}

pub(super) fn is_ordinary_latin(word: &str, is_in_a_sentence: bool) -> bool {
    let letters: Vec<char> = word.chars().filter(|c| !c.is_ascii_digit()).collect();
    // Vietnamese has letters of three bytes, which are not there by chance.
    if letters.iter().any(|c| c.len_utf8() > 2) {
        return true;
    }
    let (&[first, second, ..], &[.., before_last, last]) = (&letters[..], &letters[..]) else {
        return is_in_a_sentence && "ÓÝÁàó".contains(word);
    };
    // An accent between plain letters vouches for those at the edges.
    let core = word.trim_matches(|c: char| !c.is_ascii_alphabetic());
    if !core.is_ascii() {
        return accents_fit_the_case(&letters);
    }
    let is_risky = RISKY_CAPITALS.iter().any(|(capitals, _)| capitals.contains(first));
    let begins_well = first.is_ascii()
        || first.is_uppercase() && (!is_risky || lists(RISKY_CAPITALS, first, second))
        || lists(BEGINNINGS, first, second) && second.is_lowercase();
    // Nicknames are mostly in lower case, so there a lone accent must be one of the commonest.
    let is_lone = letters.iter().filter(|c| !c.is_ascii()).count() == 1 && first.is_lowercase();
    let ends_well = last.is_ascii()
        || lists(ENDINGS, lower(last), before_last) && (!is_lone || "éëšłńśćčşıß".contains(last));
    // Only a few names, such as Đô and Żółć, have no plain letter.
    let has_plain_letter =
        letters.iter().any(char::is_ascii) || first.is_uppercase() && second.is_lowercase();
    begins_well && ends_well && has_plain_letter && accents_fit_the_case(&letters)
}

/// Whether the word is likelier an unusual name than a misread one.
pub(super) fn is_possible_latin(word: &str) -> bool {
    let letters: Vec<char> = word.chars().collect();
    let is_mostly_plain =
        2 * letters.iter().filter(|c| c.is_ascii_alphabetic()).count() >= letters.len();
    let ends_well = match letters[..] {
        [.., before, last] => last.is_ascii() || lists(ENDINGS, last, before),
        _ => return false,
    };
    accents_fit_the_case(&letters) && (letters[0].is_uppercase() || is_mostly_plain && ends_well)
}

fn lists(table: &[(&str, &str)], letter: char, neighbour: char) -> bool {
    table.iter().any(|(letters, neighbours)| {
        letters.contains(letter) && neighbours.contains(lower(neighbour))
    })
}

fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

/// An accented letter has the case of the letters around it, unless it starts a word.
fn accents_fit_the_case(letters: &[char]) -> bool {
    let is_all_capitals = letters.iter().all(|&c| c.is_uppercase() || c == 'ß');
    let is_odd = |trio: &[char]| match *trio {
        [_, c, after] => !c.is_ascii() && c.is_uppercase() && !after.is_lowercase(),
        _ => false,
    };
    let ends_oddly = match *letters {
        [.., last] if last.is_ascii() => false,
        [.., a, b, last] => last.is_uppercase() || a.is_uppercase() && b.is_uppercase(),
        [.., last] => last.is_uppercase(),
        [] => false,
    };
    is_all_capitals || !ends_oddly && !letters.windows(3).any(is_odd)
}
