//! What the players' program says, in each of its languages. The translations are model-written.
//!
//! Each line must leave room in the window for its `{file}` and its `{name}`.

use std::env;

/// The columns of the table, in their order.
#[derive(Clone, Copy)]
pub enum Language {
    English,
    Korean,
    Japanese,
    Chinese,
}

impl Language {
    /// `LANGUAGE` goes first everywhere, since Windows and macOS give no other way to choose.
    pub fn of_system() -> Self {
        let chosen = env::var("LANGUAGE").ok().filter(|it| !it.is_empty());
        let tag = chosen.or_else(sys_locale::get_locale).unwrap_or_default();
        match tag.split(|c: char| !c.is_ascii_alphabetic()).next() {
            Some("ko") => Self::Korean,
            Some("ja") => Self::Japanese,
            Some("zh") => Self::Chinese,
            _ => Self::English,
        }
    }
}

macro_rules! sentences {
    ($($name:ident $row:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Sentence { $($name,)* }

        impl Sentence {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// A text with a `|` has its form for one before it, and its form for many after it.
            pub fn text(self, language: Language) -> &'static str {
                let row: [&str; 4] = match self { $(Self::$name => $row,)* };
                row[language as usize]
            }
        }
    };
}

sentences! {
    NoGame [
        "No game was found.",
        "기보를 찾지 못했습니다.",
        "棋譜が見つかりませんでした。",
        "没有找到棋谱。",
    ],
    Invitation [
        "Drag your games, or their folder, onto convert-games.",
        "기보 파일이나 폴더를 convert-games 위로 끌어다 놓으세요.",
        "棋譜ファイルまたはフォルダーを convert-games の上にドラッグしてください。",
        "请把棋谱文件或文件夹拖到 convert-games 上。",
    ],
    New [
        "{count} game is new.|{count} games are new.",
        "기보 {count}개를 새로 변환했습니다.",
        "新しく変換した棋譜は {count} 局です。",
        "新转换了 {count} 局棋谱。",
    ],
    Updated [
        "{count} game was brought up to date.|{count} games were brought up to date.",
        "기보 {count}개를 최신 내용으로 바꿨습니다.",
        "更新した棋譜は {count} 局です。",
        "更新了 {count} 局棋谱。",
    ],
    Failed [
        "{count} file has failed.|{count} files have failed.",
        "파일 {count}개는 변환하지 못했습니다.",
        "{count} 個のファイルは変換できませんでした。",
        "有 {count} 个文件未能转换。",
    ],
    AlreadyThere [
        "{count} SGF file was already there.|{count} SGF files were already there.",
        "SGF 파일 {count}개는 이미 있었습니다.",
        "{count} 個の SGF ファイルはすでにありました。",
        "有 {count} 个 SGF 文件已经存在。",
    ],
    NextToGames [
        "The SGF files are next to the games.",
        "SGF 파일은 기보 옆에 있습니다.",
        "SGF ファイルは棋譜の隣にあります。",
        "SGF 文件就在棋谱旁边。",
    ],
    NeedYou [
        "{count} file needs you:|{count} files need you:",
        "파일 {count}개를 확인해 주세요:",
        "{count} 個のファイルを確認してください:",
        "有 {count} 个文件需要您处理：",
    ],
    MoreNeedYou [
        "{count} more file needs you too.|{count} more files need you too.",
        "확인할 파일이 {count}개 더 있습니다.",
        "確認が必要なファイルは、ほかに {count} 個あります。",
        "另有 {count} 个文件也需要您处理。",
    ],
    Damaged [
        "* {file} is damaged, or is not a game record.\n  \
         Download the game again, put the new file in its place under the same name, and drag it onto convert-games.",
        "* {file} 파일이 손상되었거나 기보가 아닙니다.\n  \
         기보를 다시 내려받아 같은 이름으로 이 파일을 바꾼 뒤, convert-games 위로 끌어다 놓으세요.",
        "* {file} は壊れているか、棋譜ではありません。\n  \
         棋譜をもう一度ダウンロードし、同じ名前でこのファイルを置き換えてから、convert-games の上にドラッグしてください。",
        "* {file} 已损坏，或者不是棋谱。\n  \
         请重新下载棋谱，用相同的文件名替换这个文件，再把它拖到 convert-games 上。",
    ],
    CutShort [
        "* {file} seems to be cut short.\n  \
         Download the game again, put the new file in its place under the same name, and drag it onto convert-games.",
        "* {file} 파일이 중간에 끊긴 것 같습니다.\n  \
         기보를 다시 내려받아 같은 이름으로 이 파일을 바꾼 뒤, convert-games 위로 끌어다 놓으세요.",
        "* {file} は途中で切れているようです。\n  \
         棋譜をもう一度ダウンロードし、同じ名前でこのファイルを置き換えてから、convert-games の上にドラッグしてください。",
        "* {file} 似乎不完整。\n  \
         请重新下载棋谱，用相同的文件名替换这个文件，再把它拖到 convert-games 上。",
    ],
    PartlyDamaged [
        "* {file} has several games, and not all of them are whole.\n  \
         Move it out of this folder and keep it. Download its games again, and drag them onto convert-games.",
        "* {file} 파일의 여러 기보 중 일부가 손상되었습니다.\n  \
         이 파일은 다른 폴더로 옮겨 보관하세요. 기보를 다시 내려받아 convert-games 위로 끌어다 놓으세요.",
        "* {file} の複数の棋譜のうち、一部が壊れています。\n  \
         このファイルは別のフォルダーに保管してください。棋譜をダウンロードし直し、convert-games の上にドラッグします。",
        "* {file} 里有多局棋谱，其中一部分已损坏。\n  \
         请把它移到别的文件夹保存。重新下载其中的棋谱，再拖到 convert-games 上。",
    ],
    Review [
        "* {file} is already SGF, and may be your own review.\n  \
         Turn on View > File name extensions, and rename it to {name}",
        "* {file} 파일은 이미 SGF이며, 직접 복기한 기보일 수 있습니다.\n  \
         '보기'에서 '파일 확장명'을 켜고 이름을 이렇게 바꾸세요: {name}",
        "* {file} はすでに SGF です。ご自分の検討かもしれません。\n  \
         「表示」の「ファイル名拡張子」をオンにして、この名前に変えてください: {name}",
        "* {file} 已经是 SGF，可能是您自己的复盘。\n  \
         请在“查看”中勾选“文件扩展名”，再把它重命名为 {name}",
    ],
    CannotOpen [
        "* {file} cannot be opened.\n  \
         Close any program that has it open, and drag the game onto convert-games again.",
        "* {file} 파일을 열 수 없습니다.\n  \
         이 파일을 연 프로그램을 닫고, 기보를 convert-games 위로 다시 끌어다 놓으세요.",
        "* {file} を開けません。\n  \
         このファイルを開いているプログラムを閉じて、棋譜をもう一度 convert-games の上にドラッグしてください。",
        "* 无法打开 {file}。\n  \
         请关闭正在使用它的程序，再把棋谱拖到 convert-games 上。",
    ],
    CannotSave [
        "* {file} cannot be saved.\n  \
         Close it if it is open, or copy the game to a folder of your own. Then drag the game onto convert-games.",
        "* {file} 파일을 저장할 수 없습니다.\n  \
         열려 있으면 닫거나 기보를 내 폴더로 복사한 뒤, 기보를 convert-games 위로 끌어다 놓으세요.",
        "* {file} を保存できません。\n  \
         開いていれば閉じるか、棋譜を自分のフォルダーにコピーしてから、棋譜を convert-games の上にドラッグしてください。",
        "* 无法保存 {file}。\n  \
         如果它已打开，请先关闭；或者把棋谱复制到您自己的文件夹。然后把棋谱拖到 convert-games 上。",
    ],
    NameTaken [
        "* {file} needs an SGF name that is already taken.\n  \
         Right-click it, choose Rename, and change the part before the dot. Then drag it onto convert-games.",
        "* {file} 파일에 필요한 SGF 이름이 이미 쓰이고 있습니다.\n  \
         오른쪽 버튼으로 클릭하고 '이름 바꾸기'로 점 앞부분을 바꾼 뒤, convert-games 위로 끌어다 놓으세요.",
        "* {file} に必要な SGF の名前は、すでに使われています。\n  \
         右クリックして「名前の変更」でドットの前の部分を変えてから、convert-games の上にドラッグしてください。",
        "* {file} 需要的 SGF 文件名已被占用。\n  \
         请右键单击它，选择“重命名”，修改点号前面的部分，再把它拖到 convert-games 上。",
    ],
    InTheWay [
        "* {file} is kept, because it has something that the game lacks.\n  \
         Right-click that SGF file, choose Rename, and give it another name. Then drag the game onto convert-games.",
        "* {file} 파일에 기보에 없는 내용이 있어 그대로 두었습니다.\n  \
         이 SGF 파일을 오른쪽 버튼으로 클릭하고 '이름 바꾸기'를 한 뒤, 기보를 convert-games 위로 끌어다 놓으세요.",
        "* {file} は棋譜にない内容があるため、残しました。\n  \
         この SGF ファイルを右クリックして「名前の変更」をしてから、棋譜を convert-games の上にドラッグしてください。",
        "* {file} 里有棋谱中没有的内容，所以没有改动它。\n  \
         请右键单击这个 SGF 文件，选择“重命名”改个名字，再把棋谱拖到 convert-games 上。",
    ],
    Behind [
        "* {file} is kept as you left it, but lacks part of the game.\n  \
         Right-click that SGF file, choose Rename, and give it another name. Then drag the game onto convert-games.",
        "* {file} 파일은 그대로 두었지만, 기보의 일부가 빠져 있습니다.\n  \
         이 SGF 파일을 오른쪽 버튼으로 클릭하고 '이름 바꾸기'를 한 뒤, 기보를 convert-games 위로 끌어다 놓으세요.",
        "* {file} はそのまま残しましたが、棋譜の一部が入っていません。\n  \
         この SGF ファイルを右クリックして「名前の変更」をしてから、棋譜を convert-games の上にドラッグしてください。",
        "* {file} 保持原样，但它缺少棋谱的一部分。\n  \
         请右键单击这个 SGF 文件，选择“重命名”改个名字，再把棋谱拖到 convert-games 上。",
    ],
    ReadOnly [
        "* {file} is out of date, but is read-only.\n  \
         Right-click it, choose Properties, and untick Read-only. Then drag the game onto convert-games again.",
        "* {file} 파일은 최신이 아니지만 읽기 전용입니다.\n  \
         오른쪽 버튼으로 클릭하고 '속성'에서 '읽기 전용'을 해제한 뒤, 기보를 convert-games 위로 다시 끌어다 놓으세요.",
        "* {file} は最新ではありませんが、読み取り専用です。\n  \
         右クリックして「プロパティ」で「読み取り専用」を外してから、棋譜を convert-games の上にドラッグしてください。",
        "* {file} 不是最新的，但它是只读文件。\n  \
         请右键单击它，选择“属性”，取消勾选“只读”，再把棋谱拖到 convert-games 上。",
    ],
    Zips [
        "{file} is a zip file, and was not opened.\n  \
         If it holds games, right-click it, choose Extract All, and drag the new folder onto convert-games.|\
         {count} zip files were not opened, such as {file}\n  \
         If one holds games, right-click it, choose Extract All, and drag the new folder onto convert-games.",
        "zip 파일 {count}개는 열지 않았습니다: {file}\n  \
         기보가 들어 있으면 오른쪽 버튼으로 클릭하고 '압축 풀기'를 선택한 뒤, 새 폴더를 convert-games 위로 끌어다 놓으세요.",
        "{count} 個の zip ファイルは開いていません: {file}\n  \
         棋譜が入っていれば、右クリックして「すべて展開」を選び、できたフォルダーを convert-games の上にドラッグします。",
        "有 {count} 个 zip 文件没有打开：{file}\n  \
         如果里面有棋谱，请右键单击它，选择“全部解压缩”，再把新文件夹拖到 convert-games 上。",
    ],
    Archives [
        "{file} is an archive, and was not opened.\n  \
         If it holds games, extract it into a folder of the same name, and drag that folder onto convert-games.|\
         {count} archives were not opened, such as {file}\n  \
         If one holds games, extract it into a folder of the same name, and drag that folder onto convert-games.",
        "압축 파일 {count}개는 열지 않았습니다: {file}\n  \
         기보가 들어 있으면 같은 이름의 폴더에 압축을 푼 뒤, 그 폴더를 convert-games 위로 끌어다 놓으세요.",
        "{count} 個の圧縮ファイルは開いていません: {file}\n  \
         棋譜が入っていれば、同じ名前のフォルダーに展開して、そのフォルダーを convert-games の上にドラッグしてください。",
        "有 {count} 个压缩文件没有打开：{file}\n  \
         如果里面有棋谱，请解压到同名文件夹，再把该文件夹拖到 convert-games 上。",
    ],
    CheckNames [
        "These names are guesses. If one is wrong, correct it in its SGF file with your Go program:",
        "다음 대국자 이름은 추측한 것입니다. 틀렸으면 바둑 프로그램에서 해당 SGF 파일을 열어 대국자 이름을 고쳐 주세요:",
        "次の対局者名は推測です。間違っていれば、囲碁ソフトでその SGF ファイルの対局者名を直してください:",
        "以下棋手名字是推测的。如果有误，请用围棋软件在对应的 SGF 文件中修改：",
    ],
    Names [
        "* {name} in {file}",
        "* {name}: {file}",
        "* {name}: {file}",
        "* {name}：{file}",
    ],
    MoreNames [
        "{count} more file has a guessed name. Scroll up to see it.|\
         {count} more files have guessed names. Scroll up to see them.",
        "이름을 추측한 파일이 {count}개 더 있습니다. 위로 스크롤하면 볼 수 있습니다.",
        "対局者名を推測したファイルは、ほかに {count} 個あります。上にスクロールすると確認できます。",
        "另有 {count} 个文件的名字也是推测的，向上滚动即可查看。",
    ],
    PressEnter [
        "Press Enter to finish.",
        "끝내려면 Enter 키를 누르세요.",
        "Enter キーを押すと終了します。",
        "请按 Enter 键结束。",
    ],
}
