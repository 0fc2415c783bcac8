import { Option, type Command } from 'commander';
import type { CheckOptions } from '../../../engine/types';
import type { UpstreamUrls } from '../../../gateway/upstreams';
import { readSettings, type Settings } from '../../../session/settings';
import { withEngineFlags } from './engine-flags';
import { wholeNumber } from './option-values';
import { withOtlpFlags, type OtlpFlags } from './otlp-flags';

export interface GatewayFlags extends CheckOptions, OtlpFlags {
  readonly upstream: string;
  readonly chatUpstream?: string;
  readonly messagesUpstream?: string;
  readonly responsesUpstream?: string;
  readonly observe?: boolean;
  readonly history: boolean;
  readonly maxToolDescriptionLength?: number;
}

/** Adds the flags that `run` and `serve` share. Most have the name of a setting. */
export function withGatewayFlags(command: Command): Command {
  command
    .optionsGroup('Upstream options:')
    .requiredOption('--upstream <url>', "the model's server, such as http://localhost:11434/v1")
    .option('--chat-upstream <url>', 'another URL for chat completions')
    .option('--messages-upstream <url>', 'another URL for Anthropic Messages')
    .option('--responses-upstream <url>', 'another URL for Responses');
  withOtlpFlags(command)
    .optionsGroup('Guard options:')
    .option('--observe', 'only record calls, and change nothing')
    .option(
      '--max-retries <count>',
      'how often to ask the model again (default: 2)',
      wholeNumber(0, 10),
    )
    .addOption(
      new Option(
        '--suspect-calls <action>',
        'what to do with a call that looks damaged (default: ask)',
      ).choices(['ask', 'show', 'off']),
    )
    .option('--no-recover-leaked-calls', 'leave calls that are written as text')
    .option('--no-strip-control-tokens', 'leave tokens such as <|im_end|> in the text')
    .option('--no-stop-loops', 'let a call through that keeps failing')
    .option('--no-history', 'record nothing')
    .option(
      '--max-tool-description-length <length>',
      'cut longer descriptions',
      wholeNumber(1, 10_000_000),
    );
  return withEngineFlags(command);
}

export function settingsOf(
  flags: CheckOptions & Pick<GatewayFlags, 'observe' | 'history'>,
): Settings {
  const values = new Map(
    Object.entries({
      ...flags,
      mode: flags.observe && 'observe',
      'history.enabled': flags.history,
    }),
  );
  return readSettings((name) => values.get(name));
}

export function upstreamOf(flags: GatewayFlags): UpstreamUrls {
  const {
    upstream: url,
    chatUpstream: chat,
    messagesUpstream: messages,
    responsesUpstream: responses,
  } = flags;
  return { url, chat, messages, responses };
}
