import { asJsonBody, readParameters } from '../parameters';
import { tagged } from '../tagged';

const BARS = ['｜', '｜｜', '‖', '|', '||'];
const MARK = String.raw`[｜‖|]{1,2}DSML[｜‖|]{1,2} ?`;
const OPEN = new RegExp(
  String.raw`<${MARK}parameter name="([^"]{1,200})"(?: string="(true|false)")?>`,
  'y',
);
const CLOSE = new RegExp(`</${MARK}parameter>`, 'g');

/** DeepSeek's `<｜DSML｜invoke name="N"><｜DSML｜parameter name="K" string="true">V…` */
export const dsml = tagged({
  name: 'DSML',
  openers: () => BARS.map((bar) => `<${bar}DSML`),
  wrapper: new RegExp(`</?${MARK}(?:tool_|function_)?calls>`, 'y'),
  start: new RegExp(`<${MARK}invoke name="([^"]{1,200})">`, 'y'),
  end: new RegExp(`</${MARK}invoke>`, 'g'),
  read: (body) => asJsonBody(body) ?? readParameters(body, OPEN, CLOSE),
});
