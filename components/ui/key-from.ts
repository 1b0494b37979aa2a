/** A key for a name or a file's name, which its author may still change. */
export function keyFrom(name: string): string {
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/[^a-z\d_]+/g, '-')
    .replace(/^[^a-z]+|-$/g, '')
    .slice(0, 64);
}

/** The key after its name is edited. It follows the name until its author types another. */
export function followName(key: string, before: string, after: string): string {
  return key === keyFrom(before) ? keyFrom(after) : key;
}
