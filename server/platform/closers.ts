type Closer = () => unknown;

/** What must be undone at shutdown. It is undone in reverse order, once. */
export interface Closers {
  add(closer: Closer): void;
  close(): Promise<void>;
}

export function createClosers(onError: (error: unknown) => void): Closers {
  const stack: Closer[] = [];
  let closing: Promise<void> | undefined;
  async function unwind(): Promise<void> {
    for (let closer = stack.pop(); closer; closer = stack.pop()) {
      try {
        await closer();
      } catch (error) {
        onError(error);
      }
    }
  }
  return { add: (closer) => void stack.push(closer), close: () => (closing ??= unwind()) };
}
