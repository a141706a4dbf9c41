interface RankMarkProps {
  left: number;
  top: number;
  rank: number;
  onOpen: () => void;
}

/** One of the largest shifts, on the map or the flow plot. The list beside them is the way in from the keyboard. */
export function RankMark({ left, top, rank, onOpen }: RankMarkProps) {
  return (
    <g class="rank-mark" transform={`translate(${left},${top})`} onClick={onOpen}>
      <circle r={8} />
      <text dy="0.35em" text-anchor="middle">
        {rank + 1}
      </text>
    </g>
  );
}
