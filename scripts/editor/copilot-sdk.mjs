// Takes the place of @microsoft/copilot-sdk 2.0 where the registry lacks it. The same makers' SDK 1.0.34
// has the same options ungrouped, so this only renames them.
import * as sdk from '../copilot-sdk-linux-x64/copilot-sdk/index.js';
export * from '../copilot-sdk-linux-x64/copilot-sdk/index.js';

const NAMES = {
  inference: { capabilities: 'modelCapabilities' },
  events: {},
  interaction: {},
  filesystem: {},
  git: {},
  policy: {},
  observability: {},
  permissions: {
    mode: 'permissionMode',
    onRequest: 'onPermissionRequest',
    sandbox: 'sandboxConfig',
  },
  experiments: { flags: 'featureFlags' },
  github: {
    token: 'gitHubToken',
    tokenProvider: 'gitHubTokenProvider',
    onTelemetry: 'onGitHubTelemetry',
    telemetryEnabled: 'enableSessionTelemetry',
    mcp: 'githubMcpToolConfig',
    fetchManagedSettings: 'enableManagedSettings',
  },
  extensions: {
    enabled: 'requestExtensions',
    sdkPath: 'extensionSdkPath',
    launchProvider: 'extensionLaunchProvider',
  },
  canvases: { requestRenderer: 'requestCanvasRenderer' },
  mcp: {
    servers: 'mcpServers',
    disabledServers: 'disabledMcpServers',
    enableApps: 'enableMcpApps',
    oauthTokenStorage: 'mcpOAuthTokenStorage',
    onAuthRequest: 'onMcpAuthRequest',
  },
  hooks: { handlers: 'hooks', enableRepositoryHooks: 'enableFileHooks' },
  agents: { definitions: 'customAgents', selected: 'agent' },
  skills: { enabled: 'enableSkills', directories: 'skillDirectories', provider: 'skillProvider' },
  instructions: {
    directories: 'instructionDirectories',
    onDemandDiscovery: 'enableOnDemandInstructionDiscovery',
  },
  plugins: { directories: 'pluginDirectories', builtinDirectories: 'builtinPluginDirectories' },
  tools: { definitions: 'tools', search: 'toolSearch' },
  state: { enableCrossSessionStore: 'enableSessionStore' },
  installations: { confirmationHandler: 'installationConfirmationHandler' },
  models: {},
};

function ungroup(options) {
  const entries = Object.entries(options).flatMap(([key, value]) =>
    key in NAMES
      ? Object.entries(value ?? {}).map(([name, it]) => [NAMES[key][name] ?? name, it])
      : [[key, value]],
  );
  return Object.fromEntries(entries);
}

export const RuntimeConnection = {
  ...sdk.RuntimeConnection,
  forSpawnedStdio: (options) => options,
};

export class CopilotClient extends sdk.CopilotClient {
  constructor({ runtime: { path, ...process }, mode, ...options }) {
    super({
      ...ungroup(options),
      ...process,
      connection: sdk.RuntimeConnection.forStdio({ path }),
      ...(mode === 'empty' && { mode }),
    });
  }
  createSession(config) {
    return super.createSession(ungroup(config));
  }
  resumeSession(id, config) {
    return super.resumeSession(id, ungroup(config));
  }
}
