import { EndpointError, type Remedy } from '../../../upstream/errors';
import { quoteComplaint } from '../../../util/text';

const ADVICE: Record<Remedy, string> = {
  'enter-key':
    'Enter it under Manage Language Models; a key typed into chatLanguageModels.json is not read.',
  'change-key': 'Enter a valid one under Manage Language Models.',
  'raise-timeout': 'For a slow model, raise toolmend.timeoutSeconds.',
  'set-context': `Set the model's "contextWindow", so that the chat keeps within it.`,
  'name-models': 'If the URL is right and the server has no list of models, name them in "models".',
  'choose-tool-model': 'Choose another model, or set this one\'s "toolCalling" to false.',
};

/** Adds advice to an error on where to fix it in the editor. */
export function withAdvice(error: EndpointError): EndpointError {
  const { explanation, facts } = error;
  return facts.remedy ? new EndpointError(`${explanation} ${ADVICE[facts.remedy]}`, facts) : error;
}

export function asMarkdown({ explanation, facts }: EndpointError): string {
  return explanation + quoteComplaint(facts.complaint);
}
