import type { UpstreamKind } from './model-route';

export interface Provider {
  name: string;
  kind: UpstreamKind;
  /** Empty where each customer has an address of their own. */
  baseUrl: string;
  selfHosted?: boolean;
  /** How its keys begin. */
  keyPrefix?: string;
}

/** Starting points for an upstream. Any other OpenAI-compatible server needs only its address. */
export const PROVIDERS: Provider[] = [
  { name: 'OpenAI', kind: 'openai', baseUrl: 'https://api.openai.com/v1', keyPrefix: 'sk-' },
  { name: 'Anthropic', kind: 'anthropic', baseUrl: 'https://api.anthropic.com/v1', keyPrefix: 'sk-ant-' },
  { name: 'OpenRouter', kind: 'compatible', baseUrl: 'https://openrouter.ai/api/v1', keyPrefix: 'sk-or-' },
  { name: 'Groq', kind: 'compatible', baseUrl: 'https://api.groq.com/openai/v1', keyPrefix: 'gsk_' },
  { name: 'Azure OpenAI', kind: 'azure', baseUrl: '' },
  { name: 'Ollama', kind: 'compatible', baseUrl: 'http://127.0.0.1:11434/v1', selfHosted: true },
  { name: 'vLLM', kind: 'compatible', baseUrl: 'http://127.0.0.1:8000/v1', selfHosted: true },
  { name: 'llama.cpp', kind: 'compatible', baseUrl: 'http://127.0.0.1:8080/v1', selfHosted: true },
  { name: 'Other OpenAI-compatible server', kind: 'compatible', baseUrl: '' },
];

export function providerOfKey(key: string): Provider | undefined {
  return PROVIDERS.findLast(({ keyPrefix }) => keyPrefix && key.startsWith(keyPrefix));
}
