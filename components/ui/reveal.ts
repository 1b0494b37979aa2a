/** A `ref` for a pane that opens on a choice. Where panes are stacked, it may open out of sight. */
export function reveal(pane: HTMLElement | null): void {
  pane?.scrollIntoView({ block: 'nearest' });
}
