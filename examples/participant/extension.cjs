// A chat participant with a tool loop. Only the line that calls `invokeTool` knows of Toolmend.
const vscode = require('vscode');

const MAX_ROUNDS = 8;

/** @param {import('toolmend/api').ToolmendApi} toolmend */
function createHandler(toolmend) {
  return async ({ model, prompt, toolInvocationToken }, _context, stream, token) => {
    const tools = vscode.lm.tools.filter(({ tags }) => tags.includes('example'));
    const messages = [vscode.LanguageModelChatMessage.User(prompt)];
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const parts = [];
      for await (const part of (await model.sendRequest(messages, { tools }, token)).stream) {
        if (part instanceof vscode.LanguageModelTextPart) stream.markdown(part.value);
        parts.push(part);
      }
      const results = [];
      for (const part of parts.filter((it) => it instanceof vscode.LanguageModelToolCallPart)) {
        const options = { input: part.input, toolInvocationToken, model: model.id };
        // In place of vscode.lm.invokeTool. A refusal comes back as a result that the model can act on.
        const { content } = await toolmend.invokeTool(part.name, options, token);
        results.push(new vscode.LanguageModelToolResultPart(part.callId, content));
      }
      if (results.length === 0) return;
      messages.push(
        vscode.LanguageModelChatMessage.Assistant(parts),
        vscode.LanguageModelChatMessage.User(results),
      );
    }
  };
}

exports.activate = async ({ subscriptions }) => {
  const toolmend = await vscode.extensions.getExtension('toolmend.toolmend').activate();
  subscriptions.push(
    vscode.chat.createChatParticipant('example.sums', createHandler(toolmend)),
    vscode.lm.registerTool('example_add', {
      invoke({ input: { numbers } }) {
        const sum = numbers.reduce((total, number) => total + number, 0);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(String(sum))]);
      },
    }),
  );
};
