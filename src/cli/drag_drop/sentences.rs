//! The messages of `convert-games` in each of its languages. The translations are model-written.

use std::env;

/// The languages, in the order of each sentence's translations below.
#[derive(Clone, Copy)]
pub enum Language {
    English,
    Korean,
    Japanese,
    Chinese,
}

impl Language {
    /// `LANGUAGE` takes precedence on every platform, because Windows and macOS offer no other way to
    /// choose a language for one program.
    pub fn from_environment() -> Self {
        let chosen = env::var("LANGUAGE").ok().filter(|value| !value.is_empty());
        let tag = chosen.or_else(sys_locale::get_locale).unwrap_or_default();
        match tag.split(|c: char| !c.is_ascii_alphabetic()).next() {
            Some("ko") => Self::Korean,
            Some("ja") => Self::Japanese,
            Some("zh") => Self::Chinese,
            _ => Self::English,
        }
    }
}

/// Declares the `Sentence` enum from a table with one row of translations for each variant.
macro_rules! sentences {
    ($($name:ident $row:expr,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Sentence { $($name,)* }

        impl Sentence {
            pub fn text(self, language: Language) -> &'static str {
                let row: [&str; 4] = match self { $(Self::$name => $row,)* };
                row[language as usize]
            }
        }
    };
}

impl Sentence {
    /// Fills in `{count}`. A text with a `|` has the singular before it and the plural after it.
    pub fn with_count(self, count: u64, language: Language) -> String {
        let text = self.text(language);
        let (singular, plural) = text.split_once('|').unwrap_or((text, text));
        let template = if count == 1 { singular } else { plural };
        template.replace("{count}", &count.to_string())
    }
}

sentences! {
    NoGame [
        "No game was found.",
        "기보를 찾지 못했습니다.",
        "棋譜が見つかりませんでした。",
        "没有找到棋谱。",
    ],
    HowToUse [
        "Drag your games, or their folder, onto convert-games.",
        "기보 파일이나 폴더를 convert-games 위로 끌어다 놓으세요.",
        "棋譜ファイルまたはフォルダーを convert-games の上にドラッグしてください。",
        "请把棋谱文件或文件夹拖到 convert-games 上。",
    ],
    NewGames [
        "{count} game is new.|{count} games are new.",
        "기보 {count}개를 새로 변환했습니다.",
        "新しく変換した棋譜は {count} 局です。",
        "新转换了 {count} 局棋谱。",
    ],
    UpdatedGames [
        "{count} game was brought up to date.|{count} games were brought up to date.",
        "기보 {count}개를 최신 내용으로 갱신했습니다.",
        "更新した棋譜は {count} 局です。",
        "更新了 {count} 局棋谱。",
    ],
    FailedFiles [
        "{count} file could not be converted.|{count} files could not be converted.",
        "파일 {count}개는 변환하지 못했습니다.",
        "{count} 個のファイルは変換できませんでした。",
        "有 {count} 个文件未能转换。",
    ],
    ExistingOutputs [
        "{count} SGF file was already there.|{count} SGF files were already there.",
        "SGF 파일 {count}개는 이미 있었습니다.",
        "{count} 個の SGF ファイルはすでにありました。",
        "有 {count} 个 SGF 文件已经存在。",
    ],
    OutputLocation [
        "The SGF files are next to the games.",
        "SGF 파일은 기보와 같은 폴더에 있습니다.",
        "SGF ファイルは棋譜と同じフォルダーにあります。",
        "SGF 文件就在棋谱旁边。",
    ],
    NeedAttention [
        "{count} file needs your attention. It is listed above, with what to do.|\
         {count} files need your attention. They are listed above, with what to do.",
        "확인이 필요한 파일은 {count}개입니다. 파일과 해결 방법은 위에 나와 있습니다.",
        "対応が必要なファイルは {count} 個です。ファイル名と対処方法は上に表示されています。",
        "有 {count} 个文件需要您处理。文件和处理方法已列在上面。",
    ],
    Help [
        "Usage: convert-games [FILE or FOLDER]...\n\n\
         Converts NGF and GIB Go game records, and saves an SGF file next to each one.\n\
         You can also drag files or folders onto it. Without any, it converts the folder that it is in.\n\
         It has no options. For those, use the ngf2sgf command.",
        "사용법: convert-games [파일 또는 폴더]...\n\n\
         NGF, GIB 기보를 변환하여 같은 폴더에 SGF 파일로 저장합니다.\n\
         파일이나 폴더를 끌어다 놓아도 됩니다. 아무것도 지정하지 않으면 프로그램이 있는 폴더를 변환합니다.\n\
         옵션은 없습니다. 옵션이 필요하면 ngf2sgf 명령을 사용하세요.",
        "使い方: convert-games [ファイルまたはフォルダー]...\n\n\
         NGF・GIB の棋譜を変換し、同じフォルダーに SGF ファイルを保存します。\n\
         ファイルやフォルダーをドラッグしても使えます。何も指定しなければ、このプログラムのあるフォルダーを変換します。\n\
         オプションはありません。必要な場合は ngf2sgf コマンドを使ってください。",
        "用法: convert-games [文件或文件夹]...\n\n\
         转换 NGF 和 GIB 棋谱，并把 SGF 文件保存在棋谱旁边。\n\
         也可以把文件或文件夹拖到本程序上。如果不指定，就转换本程序所在的文件夹。\n\
         本程序没有选项。需要选项时，请使用 ngf2sgf 命令。",
    ],
    PressEnter [
        "Press Enter to finish.",
        "끝내려면 Enter 키를 누르세요.",
        "Enter キーを押すと終了します。",
        "请按 Enter 键结束。",
    ],

    // Each piece of advice is printed above its files. They come in this order, so that the most urgent
    // is nearest to the prompt.
    GuessedNames [
        "The players' names below are guesses. Other possible spellings follow each name in brackets.\n\
         If a name is wrong, open each SGF file under it in your Go program, and copy the right name into it.",
        "아래 대국자 이름은 추측한 것입니다. 다르게 읽을 수도 있는 이름은 괄호 안에 후보를 표시했습니다.\n\
         틀린 이름이 있으면 그 이름 아래의 SGF 파일을 바둑 프로그램에서 열고, 맞는 이름을 복사해 넣으세요.",
        "以下の対局者名は推測したものです。ほかの候補があれば、名前の後の括弧内に示します。\n\
         間違っていれば、その名前の下の SGF ファイルを囲碁ソフトで開き、正しい名前をコピーして貼り付けてください。",
        "以下棋手名字是推测的。如果还有其他可能的名字，会列在后面的括号里。\n\
         如果有误，请用围棋软件打开该名字下面的 SGF 文件，把正确的名字复制进去。",
    ],
    Archive [
        "Each file below is an archive, and what is in it was not converted.\n\
         If it holds games, extract it into a folder of the same name, and drag that folder onto convert-games.\n\
         If it does not, move it out of the folder.",
        "아래 압축 파일의 내용은 변환하지 않았습니다.\n\
         기보가 들어 있으면 같은 이름의 폴더에 압축을 푼 뒤, 그 폴더를 convert-games 위로 끌어다 놓으세요.\n\
         기보가 없으면 폴더 밖으로 옮기세요.",
        "以下の圧縮ファイルの中身は変換していません。\n\
         棋譜が入っていれば、同じ名前のフォルダーに展開して、そのフォルダーを convert-games の上にドラッグしてください。\n\
         入っていなければ、フォルダーの外に移してください。",
        "以下压缩文件里的内容没有转换。\n\
         如果里面有棋谱，请解压到同名文件夹，再把该文件夹拖到 convert-games 上。\n\
         如果没有，请把它移出文件夹。",
    ],
    Zip [
        "Each file below is a zip file, and what is in it was not converted.\n\
         If it holds games, right-click it, choose \"Extract All\", and drag the new folder onto convert-games.\n\
         If it does not, move it out of the folder.",
        "아래 zip 파일의 내용은 변환하지 않았습니다.\n\
         기보가 들어 있으면 오른쪽 버튼으로 클릭해 '압축 풀기'를 선택한 뒤, 새 폴더를 convert-games 위로 끌어다 놓으세요.\n\
         기보가 없으면 폴더 밖으로 옮기세요.",
        "以下の zip ファイルの中身は変換していません。\n\
         棋譜が入っていれば、右クリックして「すべて展開」を選び、できたフォルダーを convert-games の上にドラッグしてください。\n\
         入っていなければ、フォルダーの外に移してください。",
        "以下 zip 文件里的内容没有转换。\n\
         如果里面有棋谱，请右键单击它，选择“全部解压缩”，再把新文件夹拖到 convert-games 上。\n\
         如果没有，请把它移出文件夹。",
    ],
    MisnamedSgf [
        "Each file below is already SGF, and may be your own review.\n\
         In File Explorer, turn on View > Show > File name extensions (in Windows 10, View > File name extensions).\n\
         Then give the file the name that follows its arrow.",
        "아래 파일은 이미 SGF이며, 직접 복기한 기보일 수 있습니다.\n\
         파일 탐색기에서 '보기 > 표시 > 파일 확장명'을 켜세요(Windows 10에서는 '보기 > 파일 확장명').\n\
         그런 다음 파일 이름을 화살표 뒤의 이름으로 바꾸세요.",
        "以下のファイルはすでに SGF です。ご自身で検討した棋譜かもしれません。\n\
         エクスプローラーで「表示 > 表示 > ファイル名拡張子」（Windows 10 では「表示 > ファイル名拡張子」）をオンにし、\n\
         ファイル名を矢印の後の名前に変えてください。",
        "以下文件已经是 SGF，可能是您自己的复盘。\n\
         请在文件资源管理器中勾选“查看 > 显示 > 文件扩展名”（Windows 10 中为“查看 > 文件扩展名”），\n\
         再把文件重命名为箭头后面的名字。",
    ],
    ReadOnly [
        "Each SGF file below is out of date, but is read-only.\n\
         Right-click it, choose \"Properties\", and untick \"Read-only\". If that is not ticked, ask the file's owner for access.\n\
         Then drag your games onto convert-games again.",
        "아래 SGF 파일은 읽기 전용이어서 최신 내용으로 갱신하지 못했습니다.\n\
         오른쪽 버튼으로 클릭해 '속성'에서 '읽기 전용'을 해제하세요. 이미 해제되어 있으면 파일 소유자에게 권한을 요청하세요.\n\
         그런 다음 기보를 convert-games 위로 다시 끌어다 놓으세요.",
        "以下の SGF ファイルは読み取り専用のため、更新できませんでした。\n\
         右クリックして「プロパティ」で「読み取り専用」を外してください。外れていれば、所有者に書き込み権限を依頼してください。\n\
         その後、棋譜をもう一度 convert-games の上にドラッグしてください。",
        "以下 SGF 文件是只读的，所以没能更新。\n\
         请右键单击它，选择“属性”，取消勾选“只读”。如果本来就没有勾选，请向文件的所有者申请写入权限。\n\
         然后把棋谱重新拖到 convert-games 上。",
    ],
    NotReplaced [
        "Each SGF file below was not replaced, because it has something that its game lacks, such as your own notes.\n\
         To get the game as it is now, give that SGF file another name, and drag your games onto convert-games again.",
        "아래 SGF 파일에는 원본 기보에 없는 내용이 있어 덮어쓰지 않았습니다. 직접 쓴 메모일 수도 있습니다.\n\
         현재 기보도 변환하려면 그 SGF 파일의 이름을 바꾼 뒤, 기보를 convert-games 위로 다시 끌어다 놓으세요.",
        "以下の SGF ファイルには、ご自身のメモなど元の棋譜にない内容があるため、上書きしませんでした。\n\
         今の棋譜も変換するには、その SGF ファイルの名前を変えてから、棋譜をもう一度 convert-games の上にドラッグしてください。",
        "以下 SGF 文件里有原棋谱中没有的内容（例如您自己的批注），所以没有覆盖。\n\
         如果还要转换现在的棋谱，请给这个 SGF 文件改个名字，再把棋谱重新拖到 convert-games 上。",
    ],
    NameTaken [
        "Each file below needs an SGF name that is already taken.\n\
         Change the part of its name before the dot, and drag it onto convert-games again.",
        "아래 파일에 필요한 SGF 파일 이름은 이미 쓰이고 있습니다.\n\
         아래 파일의 이름에서 점 앞부분을 바꾼 뒤, convert-games 위로 다시 끌어다 놓으세요.",
        "以下のファイルに必要な SGF のファイル名は、すでに使われています。\n\
         以下のファイルの名前のドットより前の部分を変えてから、もう一度 convert-games の上にドラッグしてください。",
        "以下文件需要的 SGF 文件名已被占用。\n\
         请修改以下文件名中点号前面的部分，再把文件重新拖到 convert-games 上。",
    ],
    CannotOpen [
        "Each file below does not exist, or cannot be opened.\n\
         If a program has it open, close that program, and drag your games onto convert-games again.",
        "아래 파일은 없거나 열 수 없습니다.\n\
         그 파일을 사용 중인 프로그램이 있으면 닫고, 기보를 convert-games 위로 다시 끌어다 놓으세요.",
        "以下のファイルは存在しないか、開けませんでした。\n\
         そのファイルを使っているプログラムがあれば閉じて、棋譜をもう一度 convert-games の上にドラッグしてください。",
        "以下文件不存在或无法打开。\n\
         如果有程序正在使用它，请先关闭，再把棋谱重新拖到 convert-games 上。",
    ],
    CannotSave [
        "Each SGF file below cannot be saved.\n\
         Close it if it is open, or copy your games to a folder of your own. Then drag the games onto convert-games again.",
        "아래 SGF 파일을 저장할 수 없습니다.\n\
         파일이 열려 있으면 닫거나, 기보를 본인 폴더로 복사하세요. 그런 다음 기보를 convert-games 위로 다시 끌어다 놓으세요.",
        "以下の SGF ファイルを保存できませんでした。\n\
         開いていれば閉じるか、棋譜をご自身のフォルダーにコピーしてから、もう一度 convert-games の上にドラッグしてください。",
        "无法保存以下 SGF 文件。\n\
         如果它已打开，请先关闭；或者把棋谱复制到您自己的文件夹。然后把棋谱重新拖到 convert-games 上。",
    ],
    Damaged [
        "Each file below is damaged or incomplete, or is not a game record.\n\
         Move it out of the folder, and keep it. Download the game again.\n\
         Put the new file where the old one was, under the same name. Then drag it from there onto convert-games.\n\
         If the new file is no better, leave it out of the folder.",
        "아래 파일은 손상되었거나, 중간에 끊겼거나, 기보가 아닙니다.\n\
         파일을 폴더 밖으로 옮겨 보관하세요. 기보를 다시 내려받으세요.\n\
         새 파일을 원래 파일이 있던 폴더에 같은 이름으로 넣은 뒤, 거기에서 convert-games 위로 끌어다 놓으세요.\n\
         새로 받은 파일도 마찬가지라면 그 파일은 폴더에서 빼 두세요.",
        "以下のファイルは、壊れているか、途中で切れているか、棋譜ではありません。\n\
         フォルダーの外に移して保管してください。棋譜をダウンロードし直してください。\n\
         新しいファイルを元のファイルがあった場所に同じ名前で置き、そこから convert-games の上にドラッグしてください。\n\
         新しいファイルでも同じなら、そのファイルはフォルダーに入れないでください。",
        "以下文件已损坏、不完整，或者不是棋谱。\n\
         请把它移出文件夹并保留。然后重新下载棋谱。\n\
         把新文件放到旧文件原来的位置，使用相同的文件名，再从那里拖到 convert-games 上。\n\
         如果新下载的文件还是一样，就不要把它放在文件夹里。",
    ],
}
