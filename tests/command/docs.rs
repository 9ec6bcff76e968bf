//! The docs say what the command does. Their recipes run as they are printed.

use std::collections::BTreeSet;

use ngf2sgf::{ErrorKind, WarningKind};

use crate::support::*;
use crate::*;

const COMMAND_PAGE: &str = include_str!("../../docs/command.md");
#[cfg(unix)]
const REPORTS_PAGE: &str = include_str!("../../docs/reports.md");

#[test]
fn the_manual_and_the_docs_have_every_flag_and_code() {
    let tree = Tree::of(&[]);
    let (help, manual) = (tree.run("--help").stdout, tree.run("--man").stdout.replace(r"\-", "-"));
    for heading in ["Reading:", "Writing:", "Checking and reporting:", "Examples:", "Exit status:"]
    {
        assert!(help.contains(&format!("\n{heading}\n")), "{heading}");
    }
    for heading in ["EXIT STATUS", "EXAMPLES", "ERROR CODES", "WARNING CODES"] {
        assert!(
            manual.lines().any(|line| line.starts_with(".SH") && line.contains(heading)),
            "{heading}"
        );
    }
    // The codes come from the library and from runs of the command, and not from either text.
    let tree = Tree::of(&[
        ("a.ngf", &game("a")),
        ("a.gib", &gib().0),
        ("a.sgf", "(;B[cg])"),
        ("d.ngf", &game("d")),
        ("d.sgf", "mine"),
        ("b.ngf", &game("b")),
        ("b.sgf/x", ""),
    ]);
    tree.write("c.ngf", game("c"));
    tree.write("c.sgf", "");
    tree.make_read_only("c.sgf");
    let runs = ["b.sgf", ". --beside", "a.ngf -d a.sgf"].map(|it| tree.run(it).stderr).concat()
        + &crate::rerun::run_over_an_unreadable_output("--beside").stderr;
    let printed = runs.lines().filter_map(|line| Some(line.strip_suffix(']')?.rsplit_once('[')?.1));
    let errors = ErrorKind::ALL.iter().map(|it| it.code());
    let warnings = WarningKind::ALL.iter().map(|it| it.code());
    let codes: BTreeSet<_> = errors.chain(warnings).chain(printed).collect();
    let in_manual =
        manual[manual.find("ERROR CODES").unwrap()..manual.find("ENVIRONMENT").unwrap()].lines();
    assert_eq!(
        codes,
        in_manual.filter_map(|line| line.strip_prefix(r"\fB")?.strip_suffix(r"\fR")).collect()
    );

    let words = help.split([' ', ',', ';', '\n']);
    let flags = words.filter(|it| it.starts_with("--") && !["--help", "--version"].contains(it));
    for name in flags.chain(codes) {
        assert!(COMMAND_PAGE.contains(&format!("`{name}")), "{name}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs the folder .ci, which a published crate lacks"]
fn the_zips_steps_are_those_of_the_windows_page_in_a_form_that_notepad_shows() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/how-to-use");
    let text = finish(Command::new(script), "").succeeds_silently().stdout;
    let first_line = text.strip_prefix('\u{feff}').unwrap().lines().next().unwrap();
    assert!(["Translations", "한국어", "日本語", "中文"].iter().all(|it| first_line.contains(it)));
    for menu in ["\"More info\"", "\"Run anyway\"", "'압축 풀기'", "「すべて展開」", "“全部解压缩”"]
    {
        assert!(text.contains(menu), "{menu}");
    }
    assert!(!text.replace("\r\n", "").contains(['\n', '*', '`', '#']) && !text.contains("]("));
    assert!(!text.contains("PowerShell"));
    let page = include_str!("../../docs/windows.md").replace(['*', '`'], "");
    let steps = Vec::from_iter(page.lines().filter(|line| line.get(1..3) == Some(". ")));
    assert!(steps.len() == 20 && steps.iter().all(|step| text.contains(step)));
}

#[cfg(unix)]
fn blocks<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    page.split("```").filter_map(move |it| it.strip_prefix(language)?.strip_prefix('\n'))
}

/// Runs a program with the command on its `PATH`.
#[cfg(unix)]
fn with_the_command(tree: &Tree, program: &[&str], last_argument: &str) -> Ran {
    let bin = Path::new(env!("CARGO_BIN_EXE_ngf2sgf")).parent().unwrap();
    let mut command = Command::new(program[0]);
    command.args(&program[1..]).arg(last_argument).current_dir(tree.path("."));
    command.env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()));
    finish(command, "")
}

#[cfg(unix)]
#[test]
#[ignore = "needs GNU make"]
fn the_recipe_for_make_settles_and_hides_no_damaged_input() {
    let recipe = blocks(COMMAND_PAGE, "make").next().unwrap();
    let tree = Tree::of(&[("Makefile", recipe), ("games/a.ngf", &game("a"))]);
    let make = |flag| with_the_command(&tree, &["make"], flag).code;
    // The second is only touched, as by a checkout.
    for (input, is_good) in [
        (game("a"), true),
        (game("a"), true),
        (game("b"), true),
        (game("b").repeat(2) + &bad_game(), false),
    ] {
        tree.write("games/a.ngf", input);
        assert_eq!((make("-s") == 0, make("--question") == 0), (is_good, is_good));
        set_time(&tree.path("games/a.sgf"), long_ago());
    }
    assert_eq!(events(&tree.read("games/a.sgf")), ["b"]);
}

/// Runs each block of a language in a fresh tree, and gives the tree and what was printed.
#[cfg(unix)]
fn run_recipes(page: &str, language: &str, interpreter: &[&str]) -> Vec<(Tree, String)> {
    let run = |recipe: &str| {
        let turned = ngf_of("Bqm Wmq Bmm Wqq Boo").with(EVENT, "b").with(WHITE, "kite").text();
        let other =
            ngf_of("Bcc").with(EVENT, "c").with(WHITE, "=1+1").with(BLACK, "kestrel").text();
        let odd =
            ngf_of("Bdd").with(EVENT, "d").with(WHITE, "솔개 3단").with(BLACK, "-Ace-").text();
        let tree = Tree::of(&[
            ("games/a.ngf", &ngf().with(EVENT, "a").with(RESULT, "Progressing!").text()),
            ("games/old/B.NGF", &turned),
            ("games/c.ngf", &other),
            ("games/d.ngf", &odd),
            ("games/._a.ngf", SIDECAR),
            ("game.ngf", &game("a")),
            ("many.ngf", &many_games(3)),
        ]);
        shell(&tree, r#"zip -qr games.zip games && "$0" -q --check --index games.jsonl games"#)
            .succeeds_silently();
        let ran = with_the_command(&tree, interpreter, recipe);
        assert!(ran.code == 0 && !ran.stderr.to_lowercase().contains("error"), "{recipe}{ran:?}");
        (tree, ran.stdout)
    };
    blocks(page, language).map(run).collect()
}

#[cfg(unix)]
fn sorted_events(tree: &Tree, names: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    sorted(&events(&names.into_iter().map(|name| tree.read(name)).collect::<String>()).join(" "))
}

#[cfg(unix)]
#[test]
#[ignore = "needs jq, zip, unzip and GNU csplit"]
fn the_shell_recipes_do_what_they_say() {
    let bash = ["bash", "-eo", "pipefail", "-c"];
    let ran = run_recipes(&[COMMAND_PAGE, REPORTS_PAGE].concat(), "sh", &bash);
    let [tree, archive, split, index, player, duplicates, corpus, csv, failed] = &ran[..] else {
        panic!("{} recipes", ran.len())
    };
    assert_eq!(tree.0.files("sgf"), ["a.sgf", "c.sgf", "d.sgf", "old/B.sgf"]);
    assert_eq!(sorted_events(&archive.0, ["all.sgf"]), "a b c d");
    assert_eq!(events(&split.0.read("game-00002.sgf")), ["g2"]);
    assert_eq!(json_lines(&index.0.read("games.jsonl")).len(), 4);
    assert_eq!(player.1, "games/a.ngf:1\ngames/c.ngf:1\n");
    assert_eq!(duplicates.1, "games/a.ngf:1 = games/old/B.NGF:1\n");
    assert_eq!(corpus.0.files("corpus/games"), ["c.sgf", "d.sgf", "old/B.sgf"]);
    // Since then, an earlier name has got a copy, and a cut and an unfinished one have come.
    corpus.0.write("games/b.ngf", ngf().text());
    corpus.0.write("games/cut.ngf", ngf().first(14).text());
    corpus.0.write("games/live.ngf", ngf_of("Bcg Wgc Bgg").with(RESULT, "Progressing!").text());
    for start in ["ngf2sgf -q --check --index", "[ ! -d corpus ]"] {
        let recipe = blocks(REPORTS_PAGE, "sh").find(|it| it.starts_with(start)).unwrap();
        with_the_command(&corpus.0, &bash, recipe).exits(0);
    }
    assert_eq!(corpus.0.files("corpus/games"), ["b.sgf", "c.sgf", "d.sgf"]);
    assert!(corpus.0.files(".").iter().any(|it| it.ends_with("old/B.sgf")));
    assert_names_stay_text(&csv.0.read("games.csv"));
    assert_eq!(failed.1, "");

    let readme = include_str!("../../README.md");
    let (start, rest) = readme.split_once("In a checkout").unwrap();
    let used = run_recipes(&[start, &rest[rest.find("## Use").unwrap()..]].concat(), "sh", &bash);
    assert_eq!(
        [used[0].0.read("sgf/c.sgf"), used[1].0.read("game.sgf")].map(|it| events(&it)),
        [["c"], ["a"]]
    );
}

#[cfg(unix)]
#[test]
#[ignore = "needs PowerShell and zip"]
fn the_powershell_recipes_do_what_they_say() {
    let ran = run_recipes(
        include_str!("../../docs/windows.md"),
        "powershell",
        &["pwsh", "-NoProfile", "-Command"],
    );
    let [plain, split, index] = &ran[..] else { panic!("{} recipes", ran.len()) };
    assert_eq!(sorted_events(&plain.0, ["game.sgf", "sgf/old/B.sgf"]), "a b");
    assert_eq!(events(&split.0.read("game-3.sgf")), ["g2"]);
    assert_eq!(index.1, "games/a.ngf = games/old/B.NGF\n");
    assert_names_stay_text(&index.0.read("games.csv"));
}

#[cfg(unix)]
fn assert_names_stay_text(csv: &str) {
    assert!(csv.replace('"', "").starts_with("\u{feff}date,black,white,result,input\n"), "{csv}");
    for names in
        [r#""marten","kestrel","?""#, r#""kestrel","'=1+1","B+R""#, r#""'-Ace-","솔개","B+R""#]
    {
        assert!(csv.contains(&format!("\n\"2019-04-12\",{names},\"games/")), "{csv}");
    }
}
