import { STATUS_CODES, maxHeaderSize } from 'node:http';
import type { Duplex } from 'node:stream';

type Reply = [status: number, code: string, message: string];

/** By the code that Node gives the error. */
const REPLIES: Record<string, Reply> = {
  HPE_HEADER_OVERFLOW: [
    431,
    'HEADERS_TOO_LARGE',
    `The address and headers, cookies included, are over the limit of ${Math.floor(maxHeaderSize / 1024)} KB.`,
  ],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'TIMEOUT', 'The request took too long to arrive.'],
};
const MALFORMED: Reply = [400, 'BAD_REQUEST', 'The request is not valid HTTP.'];

/** Answers what Node could not read as a request. There is no response for it, so the reply is written by hand. */
export function refuseUnreadable(error: NodeJS.ErrnoException, socket: Duplex): void {
  // Node's own handler asks the same: these bytes must not land inside the reply to an earlier request.
  const { _httpMessage: underWay } = socket as { _httpMessage?: { headersSent: boolean } | null };
  if (socket.writable && !underWay?.headersSent) {
    const [status, code, message] = REPLIES[error.code ?? ''] ?? MALFORMED;
    const body = JSON.stringify({ code, message });
    const head = [
      `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
      'content-type: application/json',
      `content-length: ${Buffer.byteLength(body)}`,
      'connection: close',
    ];
    socket.write([...head, '', body].join('\r\n'));
  }
  socket.destroy();
}
