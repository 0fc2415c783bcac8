/** In tokens. The context holds both the input and the output. */
export interface Limits {
  readonly context: number;
  readonly output: number;
}

export interface Connection {
  /** The gateway's, without `/v1`. */
  readonly url: string;
  /** None if the agent is to keep its own login. */
  readonly key: string | undefined;
  readonly model: string | undefined;
  /** The upstream's models, for an agent that has to be told them. */
  readonly models: readonly string[];
  /** Of the model, if its server tells them. */
  readonly limits?: Limits | undefined;
  /** What the agent would be started with otherwise. */
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface Launch {
  /** `undefined` removes a variable. */
  readonly env: Record<string, string | undefined>;
  /** They go before the user's. */
  readonly args?: readonly string[];
}

/** Points an agent at a gateway, by its variables and arguments alone. */
export interface Launcher {
  readonly name: string;
  readonly program: string;
  launch(connection: Connection): Launch;
}

export function openAiVariables({ url, key, model }: Connection): Launch['env'] {
  return {
    OPENAI_BASE_URL: `${url}/v1`,
    ...(key && { OPENAI_API_KEY: key }),
    ...(model && { OPENAI_MODEL: model }),
  };
}
