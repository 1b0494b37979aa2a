import { useEffect, useState } from 'react';
import { setUrlParams, useUrlState } from '@/components/ui/use-url-state';

const inAddress = (): string => new URLSearchParams(window.location.search).get('item') ?? '';

/**
 * The open item, or ''. It is in the address, but the router reports that late, and a key pressed in
 * between would act on the item before. So state leads, and follows the address when a link changes it.
 */
export function useSelection(): [string, (id: string, history?: 'push' | 'replace') => void] {
  const [reported] = useUrlState('item');
  const [id, setId] = useState(reported);
  useEffect(() => setId(inAddress()), [reported]);
  return [
    id,
    (next, history) => {
      setId(next);
      setUrlParams({ item: next }, history);
    },
  ];
}
