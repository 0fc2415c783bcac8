import { randomBytes } from 'node:crypto';
import { launcherFor, placeholderKey } from '../../../agents/launch';
import type { Launch } from '../../../agents/launcher';
import type { GatewayFlags } from '../input/gateway-flags';
import { askAboutModels } from '../input/server-models';
import { FirstLines } from '../output/first-lines';
import { warn } from '../output/terminal';
import { startChild, statusOf } from './child';
import { withGateway } from './with-gateway';

export interface RunFlags extends GatewayFlags {
  readonly model?: string;
  readonly keepLogin?: boolean;
}

/** The terminal is the agent's until it ends, so the lines wait until then. */
export async function run(
  [command = '', ...args]: readonly string[],
  flags: RunFlags,
): Promise<number> {
  const { model, keepLogin } = flags;
  const secret = process.env.TOOLMEND_API_KEY?.trim();
  // An agent's own settings may name another server, so it never gets the key itself.
  const key = keepLogin ? undefined : `toolmend-${randomBytes(24).toString('hex')}`;
  const [calls, errors] = [new FirstLines(), new FirstLines()];
  const use = {
    port: 0,
    login: key ? { key: secret || placeholderKey(), token: secret ? key : undefined } : undefined,
    onLine: (line: string) => calls.add(line),
    // A server that is down gives the same error to every request.
    onError: (message: string) => errors.has(message) || errors.add(message),
  };
  const [status, summary] = await withGateway(flags, use, async (gateway) => {
    const { url } = gateway;
    const launcher = launcherFor(command);
    const apiKey = keepLogin ? process.env.OPENAI_API_KEY : secret;
    const isAgent = launcher.program !== '';
    const facts = isAgent ? await askAboutModels(flags.upstream, apiKey, model) : { models: [] };
    const code = await runChild(
      command,
      args,
      launcher.launch({ url, key, model, ...facts, args, env: process.env }),
    );
    if (gateway.requestCount === 0)
      errors.add(
        `No request came through the gateway. The settings of ${command} may name another server.`,
      );
    else if (gateway.onlyRejection && errors.isEmpty)
      errors.add(`No request succeeded. ${gateway.onlyRejection}`);
    return code;
  });
  const where = flags.history
    ? "`toolmend why` explains the calls that did not work. `toolmend export` and the editor's panel have all calls."
    : 'Run without --no-history to keep the calls.';
  for (const line of [...errors.shown('error'), ...calls.shown('problem', where), summary])
    warn(line);
  return status;
}

async function runChild(command: string, args: readonly string[], launch: Launch): Promise<number> {
  const { NO_PROXY, no_proxy } = process.env;
  // A proxy cannot reach this machine's loopback.
  const direct = [no_proxy ?? NO_PROXY, '127.0.0.1'].filter(Boolean).join();
  const env = {
    ...process.env,
    ...launch.env,
    TOOLMEND_API_KEY: undefined,
    NO_PROXY: direct,
    no_proxy: direct,
  };
  const child = await startChild(command, [...(launch.args ?? []), ...args], {
    env,
    stdio: 'inherit',
  });
  return statusOf(child, (signal) => {
    // The terminal has sent Ctrl+C to the agent too, and a second one would end it.
    if (signal !== 'SIGINT' || !process.stdin.isTTY) child.kill(signal);
  });
}
