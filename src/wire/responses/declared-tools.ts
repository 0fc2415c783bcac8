import { fullName } from '../../tools/prefixed-names';
import { asObject, asObjects, asText, omit } from '../../util/fields';
import { isList, parseJson, type JsonObject } from '../../util/json';

/** A free-form tool as a function, which is all that most open servers know. */
export const FREE_FORM_SCHEMA = {
  type: 'object',
  properties: { input: { type: 'string' } },
  required: ['input'],
};
/** Items of the conversation that add to the request's tools. */
const TOOL_ITEMS: readonly unknown[] = ['additional_tools', 'tool_search_output'];

export interface DeclaredTool {
  /** The tool as the client listed it. */
  readonly fields: JsonObject;
  readonly namespace: string | undefined;
  /** The tool as a plain function, with its namespace in its name. Undefined for a server tool. */
  readonly plain: JsonObject | undefined;
}

/** Returns every tool of a request. Only Responses has namespaces, and tools within its input. */
export function declaredTools({ tools, input }: JsonObject): DeclaredTool[] {
  const added = asObjects(input).filter(({ type }) => TOOL_ITEMS.includes(type));
  return [tools, ...added.map((it) => it.tools)]
    .flatMap(asObjects)
    .flatMap((tool) =>
      tool.type === 'namespace'
        ? asObjects(tool.tools).map((it) =>
            declared(it, tool.name === 'functions' ? undefined : asText(tool.name)),
          )
        : [declared(tool, undefined)],
    );
}

function declared(fields: JsonObject, namespace: string | undefined): DeclaredTool {
  const { type = 'function', description } = fields;
  const name = fullName(namespace, fields.name);
  if (type === 'function' || fields.input_schema)
    return { fields, namespace, plain: namespace ? { ...fields, name } : fields };
  const plain = { type: 'function', name, description, parameters: FREE_FORM_SCHEMA };
  return { fields, namespace, plain: isFreeForm(fields) ? plain : undefined };
}

export function isFreeForm({ type, name, input_schema: schema }: JsonObject): boolean {
  return type === 'custom' && name !== undefined && !schema;
}

/** Converts a plain function call to the form in which the client declared its tool. */
export function asDeclared(item: JsonObject, { fields, namespace }: DeclaredTool): JsonObject {
  const named = { ...omit(item, 'namespace'), name: fields.name, ...(namespace && { namespace }) };
  if (!isFreeForm(fields)) return named;
  const args = asObject(parseJson(asText(item.arguments)));
  const input = args.input ?? Object.values(args)[0];
  return { ...omit(named, 'arguments', 'id'), type: 'custom_tool_call', input: asText(input) };
}

/** Returns the request with only plain functions, both in its tools and in its history. */
export function withPlainTools(body: JsonObject): JsonObject {
  if (!isList(body.input)) return body;
  const tools = declaredTools(body).flatMap(({ plain }) =>
    plain ? omit(plain, 'defer_loading') : [],
  );
  const input = asObjects(body.input).flatMap((item): JsonObject[] => {
    if (TOOL_ITEMS.includes(item.type) || item.type === 'tool_search_call') return [];
    if (item.type === 'custom_tool_call_output') return [{ ...item, type: 'function_call_output' }];
    if (item.type !== 'custom_tool_call' && !item.namespace) return [item];
    const name = fullName(item.namespace, item.name);
    const args = item.arguments ?? JSON.stringify({ input: item.input });
    return [{ type: 'function_call', call_id: item.call_id, name, arguments: args }];
  });
  return { ...body, input, ...(tools.length > 0 && { tools }) };
}
