const tails = new Map<string, Promise<unknown>>();

/**
 * Runs the calls that share a lane one after another, since the bridge may reorder any that overlap.
 * With nothing ahead of it, a call starts before this returns.
 */
export function inOrder<T>(lane: string, call: () => Promise<T>): Promise<T> {
  const ahead = tails.get(lane);
  const result = ahead ? ahead.then(call) : call();
  const leave = () => {
    if (tails.get(lane) === tail) tails.delete(lane);
  };
  const tail = result.then(leave, leave);
  tails.set(lane, tail);
  return result;
}
