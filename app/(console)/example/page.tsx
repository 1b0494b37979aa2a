import { notFound } from 'next/navigation';
import { connection } from 'next/server';
import type { ReactNode } from 'react';
import { ExampleCompany } from '@/components/demo/example-company';
import { consoleHandle } from '@/server/domain/console-handle';

export const metadata = { title: 'Example company' };

export default async function ExamplePage(): Promise<ReactNode> {
  await connection();
  if (!consoleHandle().demo) notFound();
  return <ExampleCompany />;
}
