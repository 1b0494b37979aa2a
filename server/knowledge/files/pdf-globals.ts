// PDF.js, inside unpdf, uses these few features of Node 22. Files are read in a thread of their own, so the
// rest of the program never meets them.

function supply(target: object, name: string, value: unknown): void {
  if (!(name in target)) Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

type Test = (item: unknown) => boolean;

export function supplyPdfGlobals(): void {
  const prototype = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;
  supply(globalThis, 'Iterator', { prototype });
  for (const name of ['find', 'some'] as const) {
    supply(prototype, name, function (this: Iterable<unknown>, test: Test) {
      return [...this][name](test);
    });
  }
  supply(ArrayBuffer.prototype, 'transferToFixedLength', function (this: ArrayBuffer, length: number) {
    return this.slice(0, length);
  });
}
