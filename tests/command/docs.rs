//! Checks the docs against the command, and runs their recipes verbatim.

use std::collections::BTreeSet;

use ngf2sgf::{ErrorKind, WarningKind};

use crate::support::*;
use crate::*;

const COMMAND_PAGE: &str = include_str!("../../docs/command.md");
#[cfg(unix)]
const GUIDE_PAGE: &str = include_str!("../../docs/guide.md");
#[cfg(unix)]
const README: &str = include_str!("../../README.md");
#[cfg(unix)]
const REPORTS_PAGE: &str = include_str!("../../docs/reports.md");

#[test]
fn the_manual_and_the_docs_have_every_flag_and_code() {
    let dir = TestDir::new(&[]);
    let help = dir.run("--help").stdout;
    let manual = dir.run("--man").stdout.replace(r"\-", "-");
    for heading in
        ["Input options:", "Output options:", "Reporting options:", "Examples:", "Exit status:"]
    {
        assert!(help.contains(&format!("\n{heading}\n")), "{heading}");
    }
    for heading in ["EXIT STATUS", "EXAMPLES", "ERROR CODES", "WARNING CODES"] {
        assert!(
            manual.lines().any(|line| line.starts_with(".SH") && line.contains(heading)),
            "{heading}"
        );
    }
    // Collect the codes from the library and from real runs, independently of the manual and the
    // docs.
    let dir = TestDir::new(&[
        ("a.ngf", &game("a")),
        ("a.gib", &gib().text),
        ("a.sgf", "(;B[cg])"),
        ("d.ngf", &game("d")),
        ("d.sgf", "mine"),
        ("b.ngf", &game("b")),
        ("b.sgf/x", ""),
    ]);
    dir.write("c.ngf", game("c"));
    dir.write("c.sgf", "");
    dir.make_read_only("c.sgf");
    let runs = ["b.sgf", ". --beside", "a.ngf -d a.sgf"]
        .map(|arguments| dir.run(arguments).stderr)
        .concat()
        + &crate::rerun::run_with_unreadable_output("--beside").stderr;
    let printed = runs.lines().filter_map(|line| {
        let (_, code) = line.strip_suffix(']')?.rsplit_once('[')?;
        Some(code)
    });
    let errors = ErrorKind::ALL.iter().map(|kind| kind.code());
    let warnings = WarningKind::ALL.iter().map(|kind| kind.code());
    let codes: BTreeSet<_> = errors.chain(warnings).chain(printed).collect();
    let in_manual =
        manual[manual.find("ERROR CODES").unwrap()..manual.find("ENVIRONMENT").unwrap()].lines();
    assert_eq!(
        codes,
        in_manual.filter_map(|line| line.strip_prefix(r"\fB")?.strip_suffix(r"\fR")).collect()
    );

    // In the man page, each code is followed by a line with its description.
    let man_lines: Vec<_> = manual.lines().collect();
    for code in &codes {
        let index = man_lines.iter().position(|line| *line == format!(r"\fB{code}\fR")).unwrap();
        let row = format!("| `{code}` | {} |", man_lines[index + 1].replace(r"\*(Aq", "'"));
        assert!(COMMAND_PAGE.contains(&row), "{row}");
    }

    let words = help.split([' ', ',', ';', '.', '\n']);
    let flags =
        words.filter(|word| word.starts_with("--") && !["--help", "--version"].contains(word));
    for name in flags.chain(codes) {
        assert!(COMMAND_PAGE.contains(&format!("`{name}")), "{name}");
    }
}

/// The release archives have only `README.md`, `LICENSE` and `docs`, so links must stay among those.
#[test]
fn every_link_resolves_within_the_files_of_a_release_archive() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages: Vec<_> =
        root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.push(root.join("README.md"));
    let mut checked = 0;
    for page in &pages {
        let text = fs::read_to_string(page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        for rest in prose.split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            if link.starts_with("https://") {
                continue;
            }
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(
                pages.contains(&target) || target == root.join("LICENSE"),
                "{link} in {page:?}"
            );
            let target_text = fs::read_to_string(target).unwrap();
            let mut headings = target_text.lines().filter(|line| line.starts_with('#'));
            assert!(
                anchor.is_empty() || headings.any(|heading| to_anchor(heading) == anchor),
                "{link} in {page:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 20);
}

/// Returns the anchor that GitHub gives a Markdown heading.
fn to_anchor(heading: &str) -> String {
    let text = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    text.chars().filter(|&c| c.is_alphanumeric() || c == '-').collect()
}

#[cfg(unix)]
#[test]
#[ignore = "builds a crate"]
fn the_readme_program_converts_a_game() {
    let checkout = env!("CARGO_MANIFEST_DIR");
    let dependency = code_block(README, "toml", "ngf2sgf").replace("../ngf2sgf", checkout);
    let dir = TestDir::new(&[
        ("Cargo.toml", &format!("[package]\nname = \"readme\"\nedition = \"2024\"\n{dependency}")),
        ("Cargo.lock", include_str!("../../Cargo.lock")),
        ("src/main.rs", code_block(README, "rust", "convert")),
        ("game.ngf", &game_with_warning()),
    ]);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--target-dir", concat!(env!("CARGO_TARGET_TMPDIR"), "/readme")]);
    cargo.current_dir(dir.path("."));
    let result = run_command(cargo, "").exits(0).stderr_contains("line 8: the komi");
    assert_eq!(result.stdout, dir.run("game.ngf").stdout);
}

#[cfg(unix)]
#[test]
#[ignore = "needs the folder .ci, which a published crate lacks"]
fn how_to_use_has_the_steps_of_the_windows_page_formatted_for_notepad() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/how-to-use");
    let text = run_command(Command::new(script), "").succeeds_silently().stdout;
    let first_line = text.strip_prefix('\u{feff}').unwrap().lines().next().unwrap();
    assert!(
        ["Translations", "한국어", "日本語", "中文"].iter().all(|word| first_line.contains(word))
    );
    for menu in ["\"More info\"", "\"Run anyway\"", "'압축 풀기'", "「すべて展開」", "“全部解压缩”"]
    {
        assert!(text.contains(menu), "{menu}");
    }
    assert!(!text.replace("\r\n", "").contains(['\n', '*', '`', '#']) && !text.contains("]("));
    assert!(!text.contains("PowerShell"));
    let page = include_str!("../../docs/windows.md").replace(['*', '`'], "");
    let steps: Vec<_> = page.lines().filter(|line| line.get(1..3) == Some(". ")).collect();
    assert!(steps.len() == 20 && steps.iter().all(|step| text.contains(step)));
}

/// Returns the only code block in `language` that contains `words`, so that unrelated blocks can be
/// added to the page.
#[cfg(unix)]
#[track_caller]
fn code_block<'a>(page: &'a str, language: &str, words: &str) -> &'a str {
    let blocks =
        page.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    let found: Vec<_> = blocks.filter(|block| block.contains(words)).collect();
    assert_eq!(found.len(), 1, "{words}");
    found[0]
}

/// Runs `program` with the binary's directory on its `PATH`.
#[cfg(unix)]
fn run_on_path(dir: &TestDir, program: &[&str], last_argument: &str) -> RunResult {
    let bin = Path::new(env!("CARGO_BIN_EXE_ngf2sgf")).parent().unwrap();
    let mut command = Command::new(program[0]);
    command.args(&program[1..]).arg(last_argument).current_dir(dir.path("."));
    command.env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()));
    run_command(command, "")
}

#[cfg(unix)]
#[test]
#[ignore = "needs GNU make"]
fn the_make_recipe_handles_any_name_keeps_reviews_and_reports_damaged_inputs() {
    let dir = TestDir::new(&[
        ("Makefile", code_block(GUIDE_PAGE, "make", "ngf2sgf")),
        ("games/a (1) [x].ngf", &game("a")),
        ("games/b.gib", &gib().text),
    ]);
    let make = || run_on_path(&dir, &["make"], "-s");
    make().succeeds();
    let review = dir.read("games/b.sgf").replace(";B[cg]", ";B[cg]C[mine]");
    dir.write("games/b.sgf", &review);
    set_mtime(&dir.path("games/b.sgf"), long_ago());
    dir.write("games/a (1) [x].ngf", game("corrected"));
    make().succeeds();
    make().reports_no_changes();
    assert_eq!(events(&dir.read("games/a (1) [x].sgf")), ["corrected"]);
    assert_eq!(dir.read("games/b.sgf"), review);

    dir.write("games/c.ngf", game("c") + &game_with_error());
    for _ in 0..2 {
        make().exits(2).stderr_contains("games/c.ngf:19: error");
    }
}

/// Runs a recipe in a new directory of sample games, and asserts that it succeeds.
#[cfg(unix)]
fn run_recipe(recipe: &str, interpreter: &[&str]) -> RecipeRun {
    let rotated = ngf_of("Bqm Wmq Bmm Wqq Boo").with(EVENT, "b").with(WHITE, "kite").text();
    let other = ngf_of("Bcc").with(EVENT, "c").with(WHITE, "=1+1").with(BLACK, "kestrel").text();
    let odd = ngf_of("Bdd").with(EVENT, "d").with(WHITE, "솔개 3단").with(BLACK, "-Ace-").text();
    let dir = TestDir::new(&[
        ("games/a.ngf", &ngf().with(EVENT, "a").with(RESULT, "Progressing!").text()),
        ("games/old/B.NGF", &rotated),
        ("games/c.ngf", &other),
        ("games/d.ngf", &odd),
        ("games/._a.ngf", APPLE_DOUBLE_HEADER),
        ("game.ngf", &game("a")),
        ("many.ngf", &many_games(3)),
    ]);
    shell(&dir, "gzip -k many.ngf && zip -qr games.zip games").succeeds_silently();
    dir.run("-q --check --index games.jsonl games").succeeds_silently();
    let result = run_on_path(&dir, interpreter, recipe);
    assert!(
        result.code == 0 && !result.stderr.to_lowercase().contains("error"),
        "{recipe}{result:?}"
    );
    RecipeRun { dir, stdout: result.stdout }
}

#[cfg(unix)]
struct RecipeRun {
    dir: TestDir,
    stdout: String,
}

#[cfg(unix)]
fn sorted_events(dir: &TestDir, names: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    sorted(&events(&names.into_iter().map(|name| dir.read(name)).collect::<String>()).join(" "))
}

#[cfg(unix)]
const BASH: [&str; 4] = ["bash", "-eo", "pipefail", "-c"];

#[cfg(unix)]
#[test]
#[ignore = "needs jq, zip, unzip and GNU csplit"]
fn the_shell_recipes_do_what_they_say() {
    let run = |page, words| run_recipe(code_block(page, "sh", words), &BASH);
    assert_eq!(events(&run(GUIDE_PAGE, "> game.sgf").dir.read("game.sgf")), ["a"]);
    assert_eq!(
        run(GUIDE_PAGE, "ngf2sgf games -d sgf\n").dir.files("sgf"),
        ["a.sgf", "c.sgf", "d.sgf", "old/B.sgf"]
    );
    assert_eq!(events(&run(GUIDE_PAGE, "--beside").dir.read("games/c.sgf")), ["c"]);
    assert_eq!(run(GUIDE_PAGE, "--dry-run").dir.files("sgf").len(), 4);
    assert_eq!(sorted_events(&run(GUIDE_PAGE, "games -o all.sgf\n").dir, ["all.sgf"]), "a b c d");
    assert_eq!(sorted_events(&run(GUIDE_PAGE, "unzip").dir, ["all.sgf"]), "a b c d");
    assert_eq!(sorted_events(&run(GUIDE_PAGE, "gzip").dir, ["many.sgf"]), "g0 g1 g2");
    assert_eq!(events(&run(GUIDE_PAGE, "csplit").dir.read("game-00002.sgf")), ["g2"]);
    assert_eq!(run(GUIDE_PAGE, "--strict").stdout, "");
    let check = code_block(GUIDE_PAGE, "sh", "-d sgf --check");
    let dir = run(GUIDE_PAGE, "ngf2sgf games -d sgf\n").dir;
    run_on_path(&dir, &BASH, check).succeeds();
    dir.write("games/a/x.ngf", crate::rerun::ambiguous_gbk(ngf()));
    run_on_path(&dir, &BASH, check).exits(1);
    let warning = code_block(GUIDE_PAGE, "text", "[encoding-guess]");
    dir.run("games -d sgf").stderr_contains(warning);
    run_on_path(&dir, &BASH, code_block(GUIDE_PAGE, "sh", "--encoding gbk")).succeeds();
    assert!(dir.read("sgf/a/x.sgf").contains("清风"));
    run_on_path(&dir, &BASH, check).succeeds();
    assert_eq!(json_lines(&run(REPORTS_PAGE, "--index").dir.read("games.jsonl")).len(), 4);
    assert_eq!(run(REPORTS_PAGE, "kestrel").stdout, "games/a.ngf:1\ngames/c.ngf:1\n");
    assert_eq!(run(REPORTS_PAGE, "length > 1").stdout, "games/a.ngf:1 = games/old/B.NGF:1\n");
    assert_names_stay_text(&run(REPORTS_PAGE, "@csv").dir.read("games.csv"));
    assert_eq!(run(REPORTS_PAGE, "--report").stdout, "");
}

#[cfg(unix)]
#[test]
#[ignore = "needs zip"]
fn the_readme_commands_work_and_download_blocks_are_ignored() {
    let download = "```sh\ncurl -LO https://example.org/ngf2sgf.tar.gz\n```\n";
    let readme = [download, README, download].concat();
    let dir = run_recipe(code_block(&readme, "sh", "-d sgf"), &BASH).dir;
    assert_eq!(events(&dir.read("sgf/c.sgf")), ["c"]);
    let made = ["game.sgf", "all.sgf", "many.sgf"].map(|name| sorted_events(&dir, [name]));
    assert_eq!(made, ["a", "a b c d", "g0 g1 g2"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs jq, perl and zip"]
fn the_corpus_has_each_finished_game_once_whatever_its_file_name() {
    use std::os::unix::ffi::OsStrExt;
    let recipes =
        ["--index", "-d corpus"].map(|words| code_block(REPORTS_PAGE, "sh", words)).concat();
    let dir = run_recipe(&recipes, &BASH).dir;
    assert_eq!(dir.files("corpus/games"), ["c.sgf", "d.sgf", "old/B.sgf"]);
    // Add a duplicate whose name sorts earlier, three unfinished games and an illegal one.
    dir.write("games/b.ngf", ngf().text());
    dir.write("games/cut.ngf", ngf().take_lines(14).text());
    dir.write("games/live.ngf", ngf_of("Bcg Wgc Bgg").with(RESULT, "Progressing!").text());
    dir.write("games/void.ngf", ngf_of("Bcg Wgc Baa").with(RESULT, "No result").text());
    dir.write("games/illegal.ngf", ngf_of("Bcg Wgc Bcg").text());
    run_on_path(&dir, &BASH, &recipes).exits(0);
    assert_eq!(dir.files("corpus/games"), ["b.sgf", "c.sgf", "d.sgf"]);
    assert!(dir.files(".").iter().any(|name| name.ends_with("old/B.sgf")));

    // In Shift_JIS, `表` ends in the byte of a backslash.
    let names = [encode("대국", "euc-kr"), encode("表n", "sjis"), "대국\n".into()];
    let path = |folder: &str, name: &[u8], extension| {
        Path::new(folder).join(std::ffi::OsStr::from_bytes(name)).with_extension(extension)
    };
    for (name, moves) in names.iter().zip(["Bab", "Bac", "Bad"]) {
        dir.write(path("games", name, "ngf"), ngf_of(moves).text());
    }
    run_on_path(&dir, &BASH, &recipes).exits(0);
    assert!(names.iter().all(|name| dir.path(path("corpus/games", name, "sgf")).exists()));
}

#[cfg(unix)]
#[test]
#[ignore = "needs PowerShell and zip"]
fn the_powershell_recipes_do_what_they_say() {
    let page = include_str!("../../docs/windows.md");
    let run = |words| {
        run_recipe(code_block(page, "powershell", words), &["pwsh", "-NoProfile", "-Command"])
    };
    assert_eq!(sorted_events(&run("-d sgf").dir, ["game.sgf", "sgf/old/B.sgf"]), "a b");
    assert_eq!(events(&run("-split").dir.read("game-3.sgf")), ["g2"]);
    let RecipeRun { dir, stdout: duplicates } = run("--index");
    assert_eq!(duplicates, "games/a.ngf = games/old/B.NGF\n");
    assert_names_stay_text(&dir.read("games.csv"));
}

#[cfg(unix)]
fn assert_names_stay_text(csv: &str) {
    let bare = csv.replace('"', "");
    assert!(bare.starts_with("\u{feff}date,black,white,result,input,status,moves\n"), "{csv}");
    assert!(bare.contains(",games/a.ngf,ok,5\n"), "{csv}");
    for names in
        [r#""marten","kestrel","?""#, r#""kestrel","'=1+1","B+R""#, r#""'-Ace-","솔개","B+R""#]
    {
        assert!(csv.contains(&format!("\n\"2019-04-12\",{names},\"games/")), "{csv}");
    }
}
