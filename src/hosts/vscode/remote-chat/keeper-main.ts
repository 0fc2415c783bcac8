import type { KeeperOptions } from '../../../gateway/chat/keeper-protocol';
import { PortKeeper } from '../../../gateway/chat/port-keeper';

// The options come as a message, since other users can read a process's arguments.
process.on('message', (options: KeeperOptions) => {
  const tell = (): void => void process.send?.('started', () => {});
  // If the port is in use, the window finds out who has it.
  new PortKeeper(options).listen().then(tell, tell);
});
