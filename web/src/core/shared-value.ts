import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside any component. Components that use it are drawn again when it changes. */
export class SharedValue<Value> {
  private readonly listeners = new Set<(value: Value) => void>();

  constructor(private present: Value) {}

  get value(): Value {
    return this.present;
  }

  set value(next: Value) {
    this.present = next;
    for (const listener of this.listeners) listener(next);
  }

  listen(listener: (value: Value) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useShared<Value>(shared: SharedValue<Value>): Value {
  const [, setSeen] = useState(shared.value);
  useLayoutEffect(() => {
    setSeen(shared.value);
    return shared.listen(setSeen);
  }, [shared]);
  return shared.value;
}
