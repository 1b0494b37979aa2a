import { CircleHelp, Copy, Network, TrendingDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import type { Finding } from '@/server/insights/findings';
import type { Range } from '@/server/insights/range';
import { runsHref } from './range';

const ICONS: Record<Finding['kind'], ReactNode> = {
  unserved: <CircleHelp className="text-warn" />,
  low_adoption: <TrendingDown className="text-warn" />,
  duplicate: <Copy className="text-muted" />,
  shared: <Network className="text-accent" />,
};

export function Findings({ findings, range }: { findings: Finding[]; range: Range }): ReactNode {
  if (findings.length === 0) return <p className="text-muted">Nothing stands out in this period.</p>;
  return (
    <ul className="grid gap-x-8 gap-y-4 md:grid-cols-2 print:grid-cols-2">
      {findings.map(({ kind, title, detail, agents }) => {
        const links =
          kind === 'unserved'
            ? [{ href: runsHref(range, { reason: 'nothing_fits' }), label: 'See the requests' }]
            : agents.map(({ id, name }) => ({ href: `/catalog/${id}`, label: `Open ${name}` }));
        return (
          <li
            key={`${kind} ${agents.map(({ id }) => id).join()}`}
            className="flex min-w-0 break-inside-avoid gap-2.5"
          >
            <span className="mt-0.5">{ICONS[kind]}</span>
            <div className="min-w-0 wrap-anywhere">
              <p className="font-medium">{title}</p>
              <p className="text-muted">{detail}</p>
              <p className="flex flex-wrap gap-x-3 text-xs print:hidden">
                {links.map(({ href, label }) => (
                  <Link key={href} href={href} className="link py-1">
                    {label}
                  </Link>
                ))}
              </p>
            </div>
          </li>
        );
      })}
    </ul>
  );
}
