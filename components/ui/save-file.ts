/** Hands content that the page holds to the person as a file. */
export function saveFile(fileName: string, content: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Saves a file that the server sends. It rejects with the server's message when that is a refusal. */
export async function saveDownload(
  href: string,
  { signal, onStart }: { signal?: AbortSignal; onStart?: () => void } = {},
): Promise<void> {
  const response = await fetch(href, { signal });
  if (!response.ok) throw new Error(((await response.json()) as { message: string }).message);
  onStart?.();
  // The name is in quotes only when it has to be.
  const fileName = /filename="?([^";]+)/.exec(response.headers.get('content-disposition') ?? '')?.[1];
  const file = await response.blob();
  saveFile(fileName ?? 'download', file, file.type);
}
