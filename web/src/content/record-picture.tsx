import { formatNumber, labelOf } from "../core/format";
import type { RecordPicture } from "../core/types";

function textOf(value: unknown): string {
  if (typeof value === "number") return formatNumber(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textOf).join(typeof value[0] === "object" ? "; " : ", ") || "none";
  return value
    ? Object.entries(value)
        .map(([key, member]) => `${labelOf(key)} ${textOf(member)}`)
        .join(", ")
    : "–";
}

export function RecordView({ picture, label }: { picture: RecordPicture; label: string }) {
  return (
    <dl class="picture record" aria-label={label}>
      {Object.entries(picture.value).map(([key, value]) => (
        <div key={key}>
          <dt>{labelOf(key)}</dt>
          <dd>{textOf(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
