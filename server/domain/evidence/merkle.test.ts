import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyFrontier, extend, fits, leafHash, nodeHash, rootOf, spansOf } from './merkle';

// The test vectors of Certificate Transparency, as published in transparency-dev/merkle (testonly/).
const LEAVES = [
  '',
  '00',
  '10',
  '2021',
  '3031',
  '40414243',
  '5051525354555657',
  '606162636465666768696a6b6c6d6e6f',
].map((hex) => leafHash(Buffer.from(hex, 'hex')));
const ROOTS = [
  'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
  '6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d',
  'fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125',
  'aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77',
  'd37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7',
  '4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4',
  '76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef',
  'ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c',
  '5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328',
];

function grow(leaves) {
  const frontier = emptyFrontier();
  const stored = leaves.map((hash) => extend(frontier, { level: 0, hash }));
  const between = (start, end) =>
    spansOf(start, end).map(({ level, end }) => ({ level, hash: stored[end - 1][level] }));
  return { root: rootOf(frontier), between };
}

test.each(ROOTS.map((root, size) => [size, root]))(
  'the root of %i leaves is the published one',
  (size, root) => {
    expect(grow(LEAVES.slice(0, size)).root).toBe(root);
  },
);

test('the subtrees around a leaf are its published inclusion proof', () => {
  const { between } = grow(LEAVES);
  expect([...between(0, 5), ...between(6, 8)].map(({ hash }) => hash)).toEqual([
    'd37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7',
    'bc1a0643b12e4d2d7c77918f44e0f4f79a838b6cf9ec5b5c283e1f4d88599e6b',
    'ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0',
  ]);
});

test('the subtrees on each side of a cut are the published consistency proof', () => {
  const { between } = grow(LEAVES);
  expect([...between(0, 6), ...between(6, 8)].map(({ hash }) => hash)).toEqual([
    'd37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7',
    '0ebc5d3437fbe2db158b9f126a1d118e308181031d0a949f8dededebc558ef6a',
    'ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0',
  ]);
});

/** The recursive definition of section 2.1.1. */
function defined(leaves) {
  if (leaves.length === 1) return leaves[0];
  const split = 2 ** (Math.ceil(Math.log2(leaves.length)) - 1);
  return nodeHash(defined(leaves.slice(0, split)), defined(leaves.slice(split)));
}

test('a walk with any cuts gives the defined root at each of them', () => {
  const leaves = Array.from({ length: 150 }, (_, index) => leafHash(String(index)));
  const { between } = grow(leaves);
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: leaves.length }), { maxLength: 6 });
  const property = fc.property(cuts, (sizes) => {
    const frontier = emptyFrontier();
    for (const size of sizes.sort((a, b) => a - b)) {
      for (const subtree of between(frontier.size, size)) {
        expect(fits(frontier, subtree.level)).toBe(true);
        extend(frontier, subtree);
      }
      expect(rootOf(frontier)).toBe(defined(leaves.slice(0, size)));
    }
  });
  fc.assert(property, { seed: 9162 });
});
