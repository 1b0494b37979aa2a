/** What a style element needs under the content security policy. It is that of the first load, not of a later page. */
export function pageNonce(): string {
  return document.querySelector<HTMLScriptElement>('script[nonce]')?.nonce ?? '';
}
