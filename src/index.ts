export { checkAnyTool as checkToolCall, type AnyTool } from './tools/check-any-tool';
export { lintTools, type LintOptions } from './tools/lint/lint';
export type { Finding } from './tools/lint/finding';
export type { Effect, Target } from './tools/lint/targets';
export type { RepairKind, WarningKind } from './engine/kinds';
export type {
  CheckOptions,
  Defect,
  Outcome,
  Problem,
  Refused,
  Repair,
  Repaired,
  TextEdit,
  Tool,
  Unchecked,
  Valid,
  Verdict,
  Warning,
} from './engine/types';
