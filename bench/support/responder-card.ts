/** The card of a minimal A2A 1.0 agent at ORIGIN/NAME, whose one skill has the same name. */
export function responderCard(name: string, origin: string): object {
  return {
    name,
    description: `Responder ${name}`,
    version: '1.0.0',
    supportedInterfaces: [{ url: `${origin}/${name}`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {},
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: name, name, description: `Answers as ${name}`, tags: [] }],
  };
}
