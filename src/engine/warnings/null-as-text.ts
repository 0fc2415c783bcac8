import { holdsOldText } from '../policy';
import type { StringCheck } from './warning';

export const nullAsText: StringCheck = {
  kind: 'null-as-text',
  find({ text, path, shapes, owner }) {
    if (text !== 'null' && text !== 'None' && text !== 'undefined') return undefined;
    const { key } = path;
    const declaring =
      typeof key === 'string' ? owner.shapes.filter((it) => it.fields.has(key)) : [];
    if (declaring.length === 0 || declaring.some((it) => it.required.includes(path.field)))
      return undefined;
    // It may be a listed choice, or the very code that an edit is about.
    const isEdit = /^new|^replace/i.test(path.field) || holdsOldText(path.field);
    if (isEdit || shapes.some((it) => it.choices && it.admits(text))) return undefined;
    return `is the text "${text}". For no value, leave the field out.`;
  },
};
