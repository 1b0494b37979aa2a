/** A tool server stands as the agent of its tools, but the catalog has no page for it. */
export const providerHref = (id: string, isToolServer = false): string =>
  isToolServer ? `/tools?server=${id}` : `/catalog/${id}`;
