import { useEffect, useState } from "preact/hooks";

const QUIET_MILLISECONDS = 250;

/** The value, once it has stopped changing. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), QUIET_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
