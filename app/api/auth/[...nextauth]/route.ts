import NextAuth from 'next-auth';
import type { NextRequest } from 'next/server';
import { authOptions } from '@/components/access/auth-options';

function handle(
  request: NextRequest,
  context: { params: Promise<{ nextauth: string[] }> },
): Promise<Response> {
  return NextAuth(request, context, authOptions());
}

export { handle as GET, handle as POST };
