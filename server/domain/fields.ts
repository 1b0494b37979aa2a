import { isJsonObject, type JsonObject } from './json';

/** One top-level property of a contract. */
export interface Field {
  name: string;
  label: string;
  required: boolean;
  schema: JsonObject;
}

export function fieldsOf(schema: JsonObject | null): Field[] {
  if (!schema || !isJsonObject(schema.properties)) return [];
  const required = Array.isArray(schema.required) ? schema.required : [];
  return Object.entries(schema.properties).map(([name, property]) => {
    const fieldSchema = isJsonObject(property) ? property : {};
    const label = typeof fieldSchema.title === 'string' ? fieldSchema.title : labelOf(name);
    return { name, label, required: required.includes(name), schema: fieldSchema };
  });
}

/** Names arguments by their titles in a contract. */
export function labellerOf(schema: JsonObject | null): (name: string) => string {
  const fields = fieldsOf(schema);
  return (name) => fields.find((field) => field.name === name)?.label ?? labelOf(name);
}

/** `orderId` and `order_id` both read "Order id", and `amountUsd` reads "Amount USD". */
export function labelOf(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[_.-]+/g, ' ')
    .trim()
    .toLowerCase()
    .replace(/\b(usd|eur|gbp|url|sku|iban)\b/g, (initials) => initials.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}
