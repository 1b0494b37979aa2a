/** Each REST call by its method and path. The build puts the exact types here, made from the OpenAPI document. */
export type Operations = Record<`${string} /${string}`, { input: object; output: unknown }>;
