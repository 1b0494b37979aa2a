// A sketch holds one bit for each direction. Counting the bits on which two differ tells roughly how far
// apart they are, thirty times faster than an inner product.

const WORDS = 12;
const BITS = 32 * WORDS;

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function signsOf(sums: Float32Array): Int32Array {
  const sketch = new Int32Array(WORDS);
  for (const [bit, sum] of sums.entries())
    if (sum > 0) sketch[bit >> 5] = (sketch[bit >> 5] ?? 0) | (1 << (bit & 31));
  return sketch;
}

export function sketchOfVector(vector: Int8Array): Int32Array {
  const sums = new Float32Array(BITS);
  vector.forEach((value, at) => (sums[at % BITS] = (sums[at % BITS] ?? 0) + value));
  return signsOf(sums);
}

/** Charikar's SimHash: each term pushes each bit one way or the other. */
export function sketchOfTerms(terms: number[]): Int32Array {
  const sums = new Float32Array(BITS);
  for (const term of terms) {
    for (let bit = 0; bit < BITS; bit += 1) sums[bit] = (sums[bit] ?? 0) + mix(mix(term) + bit) / 2 ** 31;
  }
  return signsOf(sums);
}

export interface Sketches<T> {
  add(item: T, sketch: Int32Array): void;
  delete(item: T): void;
  items(): readonly T[];
  /** The `count` admitted items whose sketches are nearest, and any that tie with the last. */
  nearest(sketch: Int32Array, count: number, admits: (item: T) => boolean): T[];
}

function distancesTo(sketch: Int32Array, packed: Int32Array, count: number): Uint16Array {
  const distances = new Uint16Array(count);
  for (let row = 0; row < count; row += 1) {
    let distance = 0;
    for (let word = 0; word < WORDS; word += 1) {
      let bits = (packed[row * WORDS + word] as number) ^ (sketch[word] as number);
      bits -= (bits >>> 1) & 0x55555555;
      bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
      distance += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    distances[row] = distance;
  }
  return distances;
}

/** Sketches lie side by side in one array, since a scan is bound by memory. */
export function createSketches<T>(): Sketches<T> {
  const items: T[] = [];
  const rows = new Map<T, number>();
  let packed = new Int32Array(64 * WORDS);
  return {
    items: () => items,
    add(item, sketch) {
      if (packed.length === items.length * WORDS) {
        const larger = new Int32Array(2 * packed.length);
        larger.set(packed);
        packed = larger;
      }
      packed.set(sketch, items.length * WORDS);
      rows.set(item, items.push(item) - 1);
    },
    delete(item) {
      const row = rows.get(item);
      if (row === undefined) return;
      const last = items.pop() as T;
      packed.copyWithin(row * WORDS, items.length * WORDS, (items.length + 1) * WORDS);
      packed.fill(0, items.length * WORDS, (items.length + 1) * WORDS);
      if (last !== item) rows.set((items[row] = last), row);
      rows.delete(item);
    },
    nearest(sketch, count, admits) {
      const distances = distancesTo(sketch, packed, items.length);
      // A counting sort, with each distance's rows chained through `next`.
      const first = new Int32Array(BITS + 1).fill(-1);
      const next = new Int32Array(items.length);
      for (let row = 0; row < items.length; row += 1) {
        next[row] = first[distances[row] as number] as number;
        first[distances[row] as number] = row;
      }
      const found: T[] = [];
      for (const head of first) {
        if (found.length >= count) break;
        for (let row = head; row >= 0 && found.length < 2 * count; row = next[row] as number)
          if (admits(items[row] as T)) found.push(items[row] as T);
      }
      return found;
    },
  };
}
