use crate::*;

#[test]
fn any_number_of_jobs_gives_the_same_bytes() {
    let tree = Tree::of(&[]);
    for number in 0..400 {
        let text = match number {
            77 | 300 => [many_games(1500), doubtful_game(), many_games(700)].concat(),
            128..160 => many_games(300),
            _ if number % 13 == 0 => bad_game(),
            _ if number % 7 == 0 => doubtful_game(),
            _ => game(&number.to_string()),
        };
        tree.write(format!("in/{}/{number:03}.ngf", number / 100), text);
    }
    let outcome = |jobs: usize| {
        let collection = (
            tree.run(&format!("in -j {jobs} --index i --report r")).exits(1),
            tree.read("r") + &tree.read("i"),
        );
        let per_file = (
            tree.run(&format!("in -j {jobs} --index i --report r -d out")).exits(1),
            tree.read("r") + &tree.read("i"),
        );
        let written: String =
            tree.files("out").iter().map(|name| tree.read(format!("out/{name}"))).collect();
        fs::remove_dir_all(tree.path("out")).unwrap();
        assert!(written == collection.0.stdout && written.len() > 1 << 20);
        (collection, per_file)
    };
    let serial = outcome(1);
    assert!(outcome(2) == serial && outcome(9) == serial);
}

#[test]
fn a_long_stream_keeps_its_order() {
    let ran = Tree::of(&[]).feed("-j 4", many_games(3000)).succeeds_silently();
    assert_eq!(
        events(&ran.stdout),
        (0..3000).map(|number| format!("g{number}")).collect::<Vec<_>>()
    );
}
