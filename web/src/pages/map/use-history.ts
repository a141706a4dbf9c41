// A map's recent suggestions: those in the store when it was opened, and each turn that has ended since.
import { useEffect, useMemo, useState } from "preact/hooks";
import { useRequest } from "../../core/api";
import type { Suggestion } from "../../core/types";

const LENGTH = 40;

export const isSameMap = (one: Suggestion, other?: Suggestion) => one.rows.every((row, y) => row === other?.rows[y]);

export function useHistory(id: string, turn?: Suggestion): Suggestion[] {
  const stored = useRequest(`maps/${id}/history`).data?.suggestions;
  const [ended, setEnded] = useState<Suggestion[]>([]);
  useEffect(() => {
    if (turn?.done) setEnded((before) => [...before, turn].slice(-LENGTH));
  }, [turn]);
  return useMemo(() => {
    const older = stored?.filter(({ number = 0 }) => number < (ended[0]?.number ?? Infinity)) ?? [];
    return [...older, ...ended].filter((each, index, all) => !isSameMap(each, all[index - 1])).slice(-LENGTH);
  }, [stored, ended]);
}
