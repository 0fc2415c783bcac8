import type { Message, OfferedTool } from '../guard/conversation';
import type { ModelInfo } from './endpoint';

export interface ChatRequest {
  readonly model: ModelInfo;
  readonly messages: readonly Message[];
  readonly tools: readonly OfferedTool[];
  readonly toolRequired: boolean;
}
