import { Suspense, lazy, type ComponentType, type ReactNode } from 'react';
import { Skeleton } from './states';

/** A component whose code is fetched when it is first shown. `room` is the class that holds its place until then. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  room: string,
): (props: Props) => ReactNode {
  const Loaded = lazy(async () => ({ default: await load() }));
  return function OnDemand(props) {
    return (
      <Suspense
        fallback={
          <div role="status" aria-label="Loading" data-on-demand className={room}>
            <Skeleton className="size-full" />
          </div>
        }
      >
        <Loaded {...props} />
      </Suspense>
    );
  };
}
