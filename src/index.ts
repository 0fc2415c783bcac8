export { checkToolCall } from './engine/check';
export type {
  CheckOptions,
  Defect,
  Outcome,
  Problem,
  Refused,
  Repair,
  Repaired,
  RepairKind,
  TextEdit,
  Tool,
  Unchecked,
  Valid,
  Verdict,
} from './engine/types';
