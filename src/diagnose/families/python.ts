import { signs, startingWith, type Family } from '../sign';

export const python: Family = {
  launchers:
    /^(?:(?:uv|poetry|pipenv|pdm|hatch|pixi|conda|pipx) run(?: (?:--with|--extra|--group|--project|--directory|--python|-n) \S+| -\S+)*|uvx|(?:python[\d.]*|py)(?: -[\w.]+)*? -m) (?=\S)/,
  readers: startingWith('pip3?_(?:show|list|freeze) json\\.tool'),
  speakers: startingWith('pip3? json\\.tool'),
  probes: startingWith('pip3?_show'),
  checks: startingWith(
    'pytest unittest tox nox mypy (?:based)?pyright ty ruff flake8 pylint black isort py_compile compileall pre-commit',
  ),
  scripts: /^(?:python[\d.]*|py|\S+\.py)(?= |$)/,
  passed:
    /^(?:=+ )?\d+ passed\b.* in \d|^Ran \d+ tests? in .*\n\nOK\b|^(?:All checks passed|Success: no issues found)/,
  alternatives: ['python py', 'pip uv'].map(startingWith),
  manifests: [
    [startingWith('uv poetry pdm hatch pip3? pytest'), /^(?:pyproject\.toml|setup\.py)$/],
  ],
  signs: [
    ...signs(
      'program-missing',
      { rank: 'overriding', topic: 'module' },
      // This error occurs while tests are collected, so no test has run.
      /^(?:_+ ERROR collecting |ImportError while (?:loading conftest|importing test))(?:.*\n)+?(?<line>E) +ModuleNotFoundError: No module named '(?<name>[^'.]+)/,
    ),
    ...signs(
      'program-missing',
      { topic: 'module' },
      /^(?:E +)?(?:ModuleNotFound|Import)Error: No module named '?(?<name>[^'.\s]+)|^\S*python[\d.]*(?:\.exe)?: No module named (?<name2>\S+)/,
      /^ERROR: (?:No matching distribution found for|Could not find a version that satisfies the requirement) (?<name>[\w.-]+)/,
      /^ImportError: .*(?:cannot open shared object|DLL load failed|Missing optional dependency|Couldn't import Django)/,
    ),
    ...signs(
      'program-missing',
      {},
      /^error: Failed to spawn: `(?<name>[^`]+)`|^Command not found: (?<name2>\S+)|^The virtual environment was not created successfully because ensurepip/,
    ),
    ...signs(
      'no-match',
      { when: (_, command) => /\bpip3? show /.test(command) },
      /^WARNING: Package\(s\) not found: /,
    ),
    ...signs('permission', { topic: 'system-python' }, /^error: externally-managed-environment/),
    ...signs(
      'service',
      { topic: 'unreachable' },
      /^WARNING: Retrying \(Retry\(total=0.*connection broken/,
    ),
    ...signs(
      'wrong-directory',
      {},
      /^(?:ERROR|error): (?:.*[Nn]either 'setup\.py' nor 'pyproject\.toml'|No `pyproject\.toml` found)|^Poetry could not find a pyproject\.toml|^ *FAILED: No (?:config file 'alembic\.ini'|'script_location' key)/,
    ),
    ...signs(
      'path-not-found',
      { rank: 'overriding' },
      /^ERROR: (?:file or directory )?not found: (?<name>\S+)|^E902 No such file|^\S+:1:1: E902 |^mypy: (?:error: Cannot|can't) read file /,
    ),
    ...signs(
      'path-not-found',
      {},
      /^\S*[Pp]ython[\d.]*(?:\.exe)?: can't open file |^ERROR: Could not open requirements file/,
    ),
    ...signs(
      'check-failed',
      {},
      /^(?:FAILED|ERROR) \S+\.py(?:::\S| - |$)|^(?:FAIL|ERROR): \w+ \([\w.]+\)/,
      /^\S+\.pyi?:\d+(?::\d+)?: (?:error: |[A-Z]{1,4}\d{3,4}:? |SyntaxError)|^ +\S+\.pyi?:\d+:\d+ - error: |^Sorry: \w+Error: /,
      /^(?:[A-Z]{1,4}\d{3,4}|invalid-syntax:|unformatted:) .*\n +--> |^[Ww]ould reformat:? \S/,
    ),
    ...signs(
      'check-failed',
      { rank: 'summary' },
      /^\S+\.py::\S+ (?:FAILED|ERROR)\b|^E {3,}\S|^=+ (?:FAILURES|ERRORS) =+$/,
      /^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)\b.* in \d|^FAILED \((?:failures|errors)=|^[1-9]\d* errors?, \d+ warnings?|^\d+ files? would be reformatted/,
    ),
    ...signs(
      'script-error',
      {},
      // Only the last traceback counts, since the earlier ones were handled.
      /^ {2}File ".*", line \d+.*\n(?:(?: .*|…)\n)*(?<line>[A-Za-z_][\w.]*)(?::.*)?$(?![^]*\nTraceback \(most)/,
      /^Expecting (?:value|property name.*|',' delimiter): line \d+ column/,
    ),
    ...signs('script-error', { rank: 'vague' }, /^Traceback \(most recent call last\):/),
  ],
};
