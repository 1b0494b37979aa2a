export { RunEvidence as default } from '@/components/evidence/run/run-evidence';

export const metadata = { title: 'Evidence of a run' };
