// `npm start` adds this extension to its profile, so that Toolmend itself needs no demo switch.
const vscode = require('vscode');

exports.activate = () => vscode.commands.executeCommand('toolmend.runDemo');
