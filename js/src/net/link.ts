import { ChicaneError } from '../error.js';
import { type RefusalCode, SUBPROTOCOL, type ServerMessage, readMessage } from './protocol.js';

/** What a client needs of a WebSocket. */
export interface Socket {
  binaryType: string;
  readonly readyState: number;
  send(bytes: Uint8Array): void;
  close(): void;
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
}

export type SocketClass = new (url: string, subprotocol: string) => Socket;

const OPEN = 1;

/** The server has turned the client away. The message is the server's reason. */
export class RefusalError extends Error {
  override readonly name = 'RefusalError';

  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

interface Listener {
  /** What it throws ends the link. */
  message(message: ServerMessage): void;
  closed(error: Error): void;
}

/** A WebSocket that carries parsed messages. They wait, in order, while nobody listens. */
export class Link {
  readonly #socket: Socket;
  readonly #waiting: ServerMessage[] = [];
  #listener: Listener | undefined;
  #error: Error | undefined;

  constructor(url: string | URL, hello: Uint8Array, Class: SocketClass | undefined = globalThis.WebSocket) {
    if (!Class) {
      throw new ChicaneError('argument', 'there is no global WebSocket here: give join() a WebSocket class');
    }
    const socket = (this.#socket = new Class(url.toString(), SUBPROTOCOL));
    let failure = `cannot connect to ${url.toString()}`;
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('open', () => {
      failure = 'the connection to the server was lost';
      this.send(hello);
    });
    socket.addEventListener('message', ({ data }) => {
      this.#guarded(() => {
        this.#accept(readMessage(data));
      });
    });
    for (const type of ['error', 'close'] as const) {
      socket.addEventListener(type, () => {
        this.#fail(new Error(failure));
      });
    }
  }

  readonly send = (message: Uint8Array): void => {
    if (this.#socket.readyState === OPEN) {
      this.#socket.send(message);
    }
  };

  /** One message, before there is a listener. */
  next(): Promise<ServerMessage> {
    return new Promise((resolve, reject) => {
      const message = (first: ServerMessage) => {
        this.#listener = undefined;
        resolve(first);
      };
      this.listen({ message, closed: reject });
    });
  }

  listen(listener: Listener): void {
    this.#listener = listener;
    this.#guarded(() => {
      this.#deliver();
    });
    if (this.#error) {
      this.#listener?.closed(this.#error);
    }
  }

  close(): void {
    this.#listener = undefined;
    this.#fail(new Error('the link is closed'));
  }

  #accept(message: ServerMessage): void {
    if (message.type === 'refusal') {
      throw new RefusalError(message.code, message.reason);
    }
    if (!this.#error) {
      this.#waiting.push(message);
      this.#deliver();
    }
  }

  #deliver(): void {
    while (this.#listener && this.#waiting.length > 0) {
      this.#listener.message(this.#waiting.shift()!);
    }
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error as Error);
    }
  }

  #fail(error: Error): void {
    if (!this.#error) {
      this.#error = error;
      this.#socket.close();
      this.#listener?.closed(error);
    }
  }
}
