import { expect, test } from 'vitest';
import { CHAT_GROUP, chatModels, isChatGroup, portOf, withdrawnModels } from './chat-group';

const endpoint = (key, id) => ({
  models: [{ key, id, name: id, capabilities: { toolCalling: true } }],
});
const idsOf = (models) => models.map(({ id }) => id);

test("a model has its server's id if that is free, and keeps the id that it has", () => {
  const [first, second] = [endpoint('aaaaaaaa', 'qwen'), endpoint('bbbbbbbb', 'qwen')];
  const before = chatModels([first, second], 20_001, []);
  expect(idsOf(before)).toEqual(['qwen', 'qwen@bbbbbb']);
  expect(idsOf(chatModels([second], 20_002, before))).toEqual(['qwen@bbbbbb']);
  // Or a chat that has "qwen" selected would go on at another server.
  expect(idsOf(chatModels([endpoint('cccccccc', 'qwen')], 20_001, before))).toEqual([
    'qwen@cccccc',
  ]);
});

test("a group of the user's own with the same name is not ours", () => {
  const group = { ...CHAT_GROUP, models: chatModels([endpoint('abc', 'qwen')], 20_001, []) };
  expect([isChatGroup(group), portOf(group)]).toEqual([true, 20_001]);
  const url = 'https://example.com/v1/chat/completions';
  expect(isChatGroup({ ...group, models: [...group.models, { url }] })).toBe(false);
});

test('withdrawn models lead to no port, and come back with their ids', () => {
  const endpoints = [endpoint('aaaaaaaa', 'qwen'), endpoint('bbbbbbbb', 'qwen')];
  const models = chatModels(endpoints.toReversed(), 20_001, []);
  const group = { ...CHAT_GROUP, models: withdrawnModels({ models }) };
  expect([isChatGroup(group), portOf(group)]).toEqual([true, undefined]);
  expect(idsOf(chatModels(endpoints, 20_002, group.models))).toEqual(['qwen@aaaaaa', 'qwen']);
});
