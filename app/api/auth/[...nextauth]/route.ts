export { serveAuth as GET, serveAuth as POST } from '@/components/access/serve-auth';
