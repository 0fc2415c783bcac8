/** A model's limits in tokens. The context holds both the input and the output. */
export interface Limits {
  readonly context: number;
  readonly output: number;
}

export interface Connection {
  /** The gateway's URL, without `/v1`. */
  readonly url: string;
  /** The key to use, or undefined if the agent should keep its own login. */
  readonly key: string | undefined;
  readonly model: string | undefined;
  /** The upstream's models, for an agent that has to be told them. */
  readonly models: readonly string[];
  /** The model's limits, if its server reports them. */
  readonly limits?: Limits | undefined;
  /** The arguments and environment that the agent would otherwise start with. */
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface Launch {
  /** `undefined` removes a variable. */
  readonly env: Record<string, string | undefined>;
  /** Arguments to put before the user's. */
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
