use crate::*;

#[test]
fn any_number_of_jobs_produces_the_same_bytes() {
    let dir = TestDir::new(&[]);
    for number in 0..400 {
        let text = if number == 77 || number == 300 {
            [many_games(1500), game_with_warning(), many_games(700)].concat()
        } else if (128..160).contains(&number) {
            many_games(300)
        } else if number % 13 == 0 {
            game_with_error()
        } else if number % 7 == 0 {
            game_with_warning()
        } else {
            game(&number.to_string())
        };
        dir.write(format!("in/{}/{number:03}.ngf", number / 100), text);
    }
    let outcome = |jobs: usize| {
        let collection = dir.run(&format!("in -j {jobs} --index i --report r")).exits(1);
        let collection_rows = dir.read("r") + &dir.read("i");
        let per_file = dir.run(&format!("in -j {jobs} --index i --report r -d out")).exits(1);
        let per_file_rows = dir.read("r") + &dir.read("i");
        let written: String =
            dir.files("out").iter().map(|name| dir.read(format!("out/{name}"))).collect();
        fs::remove_dir_all(dir.path("out")).unwrap();
        assert!(written == collection.stdout && written.len() > 1 << 20);
        (collection, collection_rows, per_file, per_file_rows)
    };
    let serial = outcome(1);
    assert!(outcome(2) == serial && outcome(9) == serial);
}

#[test]
fn a_long_stream_keeps_its_order() {
    let result = TestDir::new(&[]).run_with_stdin("-j 4", many_games(3000)).succeeds_silently();
    assert_eq!(
        events(&result.stdout),
        (0..3000).map(|number| format!("g{number}")).collect::<Vec<_>>()
    );
}
