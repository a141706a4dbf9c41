import type { SourceFiles } from "../../core/types";
import { linkToDiff } from "./view";

/** For the editor's history: choosing another version opens its diff with the one on show. */
export function CompareVersions({ opened: { name, version, versions } }: { opened: SourceFiles }) {
  if (versions.length < 2) return null;
  return (
    <select
      aria-label="Compare with"
      value=""
      onChange={(event) => location.assign(linkToDiff(name, [version, Number(event.currentTarget.value)]))}
    >
      <option value="" hidden>
        Compare with…
      </option>
      {versions.map(
        (other) =>
          other.version !== version && (
            <option key={other.version} value={other.version}>
              Version {other.version}
            </option>
          ),
      )}
    </select>
  );
}
