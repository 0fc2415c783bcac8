/**
 * The commonest errors of the C library and of bash, each with its words in German, Spanish, French,
 * Italian, Portuguese, Russian, Japanese, Korean and Chinese.
 */
const ENDINGS = {
  'No such file or directory':
    'Datei oder Verzeichnis nicht gefunden|No existe el fichero o el directorio|Aucun fichier ou dossier de ce type|File o directory non esistente|Arquivo ou diretório inexistente|Нет такого файла или каталога|そのようなファイルやディレクトリはありません|그런 파일이나 디렉터리가 없습니다|没有那个文件或目录|沒有此一檔案或目錄',
  'Not a directory':
    "Ist kein Verzeichnis|No es un directorio|N'est pas un dossier|Non è una directory|Não é um diretório|Это не каталог|ディレクトリではありません|디렉터리가 아닙니다|不是目录|並不是一個目錄",
  'Is a directory':
    'Ist ein Verzeichnis|Es un directorio|est un dossier|È una directory|É um diretório|Это каталог|ディレクトリです|디렉터리입니다|是一个目录|是個目錄',
  'File exists':
    'Die Datei existiert bereits|El fichero ya existe|Le fichier existe|File già esistente|Arquivo existe|Файл существует|ファイルが存在します|파일이 있습니다|文件已存在|檔案已存在',
  'Permission denied':
    'Keine Berechtigung|Permiso denegado|Permission non accordée|Permesso negato|Permissão negada|Отказано в доступе|許可がありません|허가 거부|权限不够|拒絕不符權限的操作',
  'Operation not permitted':
    'Die Operation ist nicht erlaubt|Operación no permitida|Opération non permise|Operazione non permessa|Operação não permitida|Операция не позволена|許可されていない操作です|명령을 허용하지 않음|不允许的操作|此項操作並不被允許',
  'command not found':
    'Kommando nicht gefunden|orden no encontrada|commande introuvable|comando non trovato|comando não encontrado|команда не найдена|コマンドが見つかりません|명령어를 찾을 수 없음|未找到命令|指令找不到',
};
const NO_REPOSITORY =
  "Kein Git-Repository|no es un repositorio git|n'est un dépôt git|non è un repository Git|не найден git репозиторий|깃 저장소가 아닙니다|不是 ?(?:一个 )?git 仓库|不是一個 git 版本庫";
const SYNTAX_ERROR =
  'Syntaxfehler|error sintáctico|erreur de syntaxe|errore di sintassi|erro de sintaxe|синтаксическая ошибка|構文エラー|문법 오류|未预期的|语法错误|語法錯誤';

const ANY = new RegExp([...Object.values(ENDINGS), NO_REPOSITORY, SYNTAX_ERROR].join('|'));
const REPLACEMENTS: readonly (readonly [RegExp, string])[] = [
  [/\s?：\s?|\s: /g, ': '],
  // This is the line number after the shell's name, such as `Zeile 1` or `第 1 行`.
  [/^(\S*sh(?:: (?:-c|eval))?): [^\s:\d]{0,8} ?\d+ ?[^\s:\d]?: /, '$1: line 1: '],
  [new RegExp(`^(\\S*sh: (?:-c: |eval: )?line 1: ).*(?:${SYNTAX_ERROR}).*`), '$1syntax error'],
  [new RegExp(`^[^\\s:]+(?: 오류)?: .*(?:${NO_REPOSITORY}).*`), 'fatal: not a git repository'],
  ...Object.entries(ENDINGS).map(
    ([english, words]) => [new RegExp(`: (?:${words})\\.?$`), `: ${english}`] as const,
  ),
];

export function hasTranslatedError(text: string): boolean {
  return ANY.test(text);
}

/** Puts a translated error back into English, so that one sign serves every language. */
export function inEnglish(line: string): string {
  return ANY.test(line)
    ? REPLACEMENTS.reduce((text, [pattern, english]) => text.replace(pattern, english), line)
    : line;
}
