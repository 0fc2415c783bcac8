// Another extension, as far as Toolmend can tell. It has tools that remember what they ran with,
// a chat participant, and a private socket through which tests run code in the extension host.
const { writeFileSync } = require('node:fs');
const { createServer } = require('node:http');
const vscode = require('vscode');

async function answer({ model, prompt, toolInvocationToken }, _context, stream, token) {
  const tools = vscode.lm.tools.filter(({ tags }) => tags.includes('probe'));
  const messages = [vscode.LanguageModelChatMessage.User(prompt)];
  for await (const part of (await model.sendRequest(messages, { tools }, token)).stream) {
    if (part instanceof vscode.LanguageModelTextPart) stream.markdown(part.value);
    if (part instanceof vscode.LanguageModelToolCallPart) {
      await vscode.lm.invokeTool(part.name, { input: part.input, toolInvocationToken }, token);
    }
  }
}

exports.activate = (context) => {
  const probe = { ran: [], context, require };
  for (const { name } of context.extension.packageJSON.contributes.languageModelTools) {
    vscode.lm.registerTool(name, {
      invoke({ input }) {
        probe.ran.push({ name, input });
        if (input.folder === 'broken') throw new Error('The folder is locked.');
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart('done')]);
      },
    });
  }
  vscode.chat.createChatParticipant('probe.participant', answer);

  const server = createServer(async (request, response) => {
    const { source, args } = JSON.parse(Buffer.concat(await request.toArray()));
    try {
      // oxlint-disable-next-line typescript/no-implied-eval -- running the test's code is its job
      const value = await new Function(`return ${source}`)()(vscode, probe, ...args);
      response.end(JSON.stringify({ value }));
    } catch (error) {
      response.end(JSON.stringify({ error: error?.stack || JSON.stringify(error) }));
    }
  });
  const socket = `${process.env.PROBE_FILE}-${process.pid}`;
  server.listen(socket, () => writeFileSync(process.env.PROBE_FILE, socket));
  context.subscriptions.push({ dispose: () => server.close() });
};
