// A tool that checks its own input, since the Copilot harness and `vscode.lm.invokeTool` do not.
const vscode = require('vscode');

exports.activate = async ({ extension, subscriptions }) => {
  /** @type {import('toolmend/api').ToolmendApi} */
  const toolmend = await vscode.extensions.getExtension('toolmend.toolmend').activate();
  const [{ name, toolReferenceName, inputSchema }] =
    extension.packageJSON.contributes.languageModelTools;

  function invoke({ input }) {
    // The Copilot harness shows the model the tool's reference name.
    const verdict = toolmend.checkToolCall({ name: toolReferenceName, inputSchema }, input);
    // The model reads the error, and can correct its call.
    if (verdict.outcome === 'refused') throw new Error(verdict.retryMessage);
    const { numbers } = verdict.input;
    const average = numbers.reduce((sum, number) => sum + number) / numbers.length;
    return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(String(average))]);
  }

  subscriptions.push(vscode.lm.registerTool(name, { invoke }));
};
