export const EXAMPLES = {
  why: [
    'toolmend why',
    'toolmend why ~/.claude/projects --since 7d --tool Edit',
    'toolmend why --agent codex --by-model',
  ],
  doctor: [
    'toolmend doctor http://localhost:11434 --model qwen3-coder',
    'toolmend doctor http://localhost:8000 --model a --model b --runs 5 --markdown',
  ],
  run: ['toolmend run --upstream http://localhost:11434 --model qwen3-coder -- claude'],
  serve: [
    'toolmend serve --upstream http://localhost:11434',
    'toolmend serve --upstream http://localhost:8000 --host 0.0.0.0',
  ],
  mcp: ['toolmend mcp -- node server.js', 'toolmend mcp http://localhost:3000/mcp'],
  lint: [
    'toolmend lint tools.json --target gemini',
    'toolmend lint --history --save tools.json -- node server.js',
  ],
  export: [
    'toolmend export --server notes --since 7d --output calls.jsonl',
    'toolmend export ~/.claude/projects --otlp http://localhost:4318',
  ],
  check: [
    `echo '{"tags": "a",}' | toolmend check --schema tool.json`,
    'toolmend check --schema package.json --tool find_notes arguments.json',
  ],
  replay: [
    'toolmend replay ~/.copilot/session-state/*/events.jsonl',
    'toolmend replay calls.jsonl --schema tools.json --fail-on-worse --junit report.xml',
  ],
  stats: ['toolmend stats --since 7d', 'toolmend stats calls.jsonl --model qwen'],
  hook: ['toolmend hook install --agent claude', 'toolmend hook uninstall --agent claude'],
  report: [
    'toolmend report --output report.html',
    'toolmend report logs --since 30d --output report.html',
  ],
  learn: [
    'toolmend learn',
    'toolmend learn --apply 3f9a1c07be',
    'toolmend learn ~/.claude/projects',
  ],
};

const USUAL_STATUSES =
  '0 if all is well, 1 if something was refused or found,\nand 2 for unusable input';
const DONE_STATUSES = '0, or 2 for unusable input';
export const STATUSES: { readonly [name in keyof typeof EXAMPLES]?: string } = {
  doctor:
    '0 if tools work, 1 if they do not, 2 if that could not be\ntested, and 130 if you cancel',
  serve: DONE_STATUSES,
  export: DONE_STATUSES,
  stats: DONE_STATUSES,
  hook: DONE_STATUSES,
  learn: DONE_STATUSES,
  report: DONE_STATUSES,
  lint: '0 without errors, 1 with errors, and 2 for unusable input',
  run: "the agent's, or 2 if it could not be started",
  mcp: "the server's, or 2 if it could not be started",
};

export function examples(lines: readonly string[], statuses = USUAL_STATUSES): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}\n\nThe exit status is ${statuses}.`;
}
