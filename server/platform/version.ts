import manifest from '../../package.json';

export const VERSION: string = manifest.version;

/** Compares the three numbers of two versions. A suffix such as "-rc.1" is passed over. */
export function isNewer(version: string, than: string): boolean {
  const [one = '', other = ''] = [version, than].map((text) => text.replace(/[-+].*/, ''));
  return one.localeCompare(other, 'en', { numeric: true }) > 0;
}
