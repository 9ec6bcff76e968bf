//! Lays sentences out so that all of them fit into the players' window.

use unicode_width::UnicodeWidthChar;

use super::sentences::{Language, Sentence};

/// Windows opens a window of 120 by 30. A line that fills the last column may take a second row.
const COLUMNS: usize = 119;
/// The rest is for a blank line, "Press Enter" and the cursor.
const ROWS: usize = 27;

/// A sentence, with what goes into its gaps.
pub struct Filled {
    pub sentence: Sentence,
    pub count: usize,
    pub file: String,
    pub name: String,
}

pub struct Window {
    language: Language,
    pub lines: Vec<String>,
}

impl Sentence {
    pub fn counting(self, count: usize) -> Filled {
        Filled { sentence: self, count, file: String::new(), name: String::new() }
    }
}

impl Window {
    pub fn new(language: Language) -> Self {
        Self { language, lines: vec![String::new()] }
    }

    pub fn add(&mut self, Filled { sentence, count, file, name }: &Filled) {
        let text = sentence.text(self.language);
        let (one, many) = text.split_once('|').unwrap_or((text, text));
        let text = if *count == 1 { one } else { many }.replace("{count}", &count.to_string());
        self.lines.extend(text.lines().map(|line| match line.rsplit_once("{file}") {
            Some((before, after)) => {
                let before = before.replace("{name}", &end_of(name, COLUMNS / 2));
                [&before, &end_of(file, COLUMNS - width_of(&before) - width_of(after)), after]
                    .concat()
            }
            None => {
                line.replace("{name}", &end_of(name, COLUMNS + "{name}".len() - width_of(line)))
            }
        }));
    }

    /// Adds as many items as fit while `spare` rows stay free, and counts the rest.
    pub fn add_list(&mut self, [heading, more]: [Sentence; 2], items: &[Filled], spare: usize) {
        if !items.is_empty() {
            self.add(&heading.counting(items.len()));
        }
        for (shown, item) in items.iter().enumerate() {
            let before = self.lines.len();
            self.add(item);
            if self.lines.len() + spare >= ROWS {
                self.lines.truncate(before);
                return self.add(&more.counting(items.len() - shown));
            }
        }
    }
}

/// As much of the end of a text as fits, since a path ends with the name of its file.
fn end_of(text: &str, room: usize) -> String {
    const CUT: &str = "...";
    if width_of(text) <= room {
        return text.into();
    }
    let mut width = CUT.len();
    let fitting = text.char_indices().rev().take_while(|&(_, c)| {
        width += c.width_cjk().unwrap_or(0);
        width <= room
    });
    [CUT, fitting.last().map_or("", |(at, _)| &text[at..])].concat()
}

/// In these languages' windows, signs such as `★` are wide too.
fn width_of(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width_cjk).sum()
}

#[cfg(test)]
mod tests {
    use unicode_width::UnicodeWidthStr;

    use super::*;

    const LANGUAGES: [Language; 4] =
        [Language::English, Language::Korean, Language::Japanese, Language::Chinese];

    #[test]
    fn every_sentence_has_its_files_and_fits_the_window_in_every_language() {
        let [file, name] = ["a game of a usual length 2019-04-12.ngf", "its new name.sgf"];
        let long = |end: &str| "바둑 ★ games/".repeat(30) + end;
        for &sentence in Sentence::ALL {
            for (language, count) in LANGUAGES.into_iter().flat_map(|it| [(it, 1), (it, 1_234_567)])
            {
                let mut window = Window::new(language);
                window.add(&Filled { sentence, count, file: long(file), name: long(name) });
                let (english, text) = (sentence.text(Language::English), window.lines.join("\n"));
                for (gap, filling) in
                    [("{file}", file), ("{name}", name), ("convert-games", "convert-games")]
                {
                    assert_eq!(text.contains(filling), english.contains(gap), "{text}");
                }
                assert_eq!(
                    text.contains("1234567"),
                    count > 1 && english.contains("{count}"),
                    "{text}"
                );
                assert!(
                    window.lines.iter().all(|it| it.width_cjk() < 120 && !it.contains(['{', '|'])),
                    "{text}"
                );
            }
        }
    }
}
