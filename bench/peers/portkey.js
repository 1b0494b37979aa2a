// Portkey's gateway has no setting for its address, and would listen on all of them.
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function onLoopback() {
  return listen.call(this, 0, '127.0.0.1', () => console.log(`\nhttp://127.0.0.1:${this.address().port}`));
};
await import('@portkey-ai/gateway/build/start-server.js');
