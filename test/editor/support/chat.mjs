import { until } from './until.mjs';

const MODEL = { vendor: 'toolmend', id: 'mock-7b' };
const HARNESSES = { local: 'local', copilot: 'agent-host-copilotcli' };

/** The window's chat, with Copilot's real agents. */
export function chatOf({ page, evaluate, command, begin }) {
  const modelIds = (vendor = 'toolmend') =>
    evaluate(
      async (vscode, _, name) =>
        (await vscode.lm.selectChatModels({ vendor: name })).map(({ id }) => id),
      vendor,
    );

  /** Signed out, Copilot Chat stays asleep until the model manager has been opened once. */
  async function wakeCopilot() {
    const isActive = (vscode) => vscode.extensions.getExtension('GitHub.copilot-chat')?.isActive;
    const isAwake = () => evaluate(isActive).catch(() => false);
    if (await isAwake()) return;
    await begin('workbench.action.chat.manage');
    await until('Copilot Chat', isAwake, 120);
    const manager = page.locator('.monaco-modal-editor-block');
    await manager.waitFor();
    await until('the model manager to close', async () => {
      await page.keyboard.press('Escape');
      return manager.isHidden();
    });
  }

  const newChat = (harness = 'local') =>
    command(`workbench.action.chat.openNewChatSessionInPlace.${HARNESSES[harness]}`, 'sidebar');

  /** Sends a prompt in the open chat, by default to its model, and resolves when the answer is complete. */
  const send = (query, modelSelector) =>
    evaluate(
      async (vscode, _, it) => {
        await vscode.commands.executeCommand('workbench.action.chat.open', it);
      },
      { mode: 'agent', query, modelSelector, blockOnResponse: true },
    );

  /** As a user sends one. It does not wait for the answer. */
  async function typePrompt(text) {
    await page.locator('.interactive-input-part .monaco-editor').first().click();
    await page.keyboard.insertText(text);
    await page.keyboard.press('Enter');
  }

  const harnessIsReady = () =>
    until('a model of the Copilot harness', () =>
      command('workbench.action.chat.open', { modelSelector: { vendor: HARNESSES.copilot } }).then(
        () => true,
        () => false,
      ),
    );

  /** Sends a prompt in a new chat, and resolves when the answer is complete. */
  async function ask(query, model = MODEL, harness = 'local') {
    await until('the model', async () => (await modelIds(model.vendor)).includes(model.id));
    await newChat(harness);
    if (harness === 'copilot') await harnessIsReady();
    await send(query, model);
  }

  /** One request through `vscode.lm`, as another extension makes it. Gives the text and the calls, or the error. */
  const request = (options = {}, model = MODEL) =>
    evaluate(
      async (vscode, _, selector, more) => {
        const [found] = await vscode.lm.selectChatModels(selector);
        const tools = vscode.lm.tools.filter(({ tags }) => tags.includes('probe'));
        const reply = { text: '', calls: [] };
        try {
          const { stream } = await found.sendRequest(
            [vscode.LanguageModelChatMessage.User('Go.')],
            { tools, ...more },
          );
          for await (const part of stream) {
            if (part instanceof vscode.LanguageModelTextPart) reply.text += part.value;
            if (part instanceof vscode.LanguageModelToolCallPart) reply.calls.push(part.input);
          }
        } catch (error) {
          reply.error = error.message;
        }
        return reply;
      },
      model,
      options,
    );

  const modelButton = page.locator('.interactive-input-part .model-picker-name').first();
  /** The picker has a tab for each group if there are several, and closes when the models change. */
  async function pickModel(group, name) {
    const picker = page.locator('.chat-model-picker-dropdown');
    const row = picker.locator('.chat-model-picker-model', { hasText: name });
    const tab = page.locator(`.action-widget [aria-label*="${group}"]`).first();
    const click = (it) =>
      it.click({ timeout: 1000 }).then(
        () => true,
        () => false,
      );
    await until(`${name} in the model picker`, async () => {
      if (!(await picker.isVisible())) await click(modelButton);
      if (!(await row.isVisible()) && !(await click(tab))) await page.keyboard.press('Escape');
      return click(row);
    });
  }

  const response = () => page.locator('.interactive-response').last();
  return {
    modelIds,
    wakeCopilot,
    newChat,
    send,
    typePrompt,
    ask,
    request,
    modelButton,
    pickModel,
    /** A narrow chat shows only the model's icon. */
    selectedModel: () => modelButton.getAttribute('aria-label'),
    response,
    chatText: () => response().innerText(),
  };
}
