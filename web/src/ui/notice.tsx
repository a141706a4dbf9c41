import type { ComponentChildren } from "preact";

interface NoticeProps {
  tone?: "info" | "warning" | "error";
  children: ComponentChildren;
}

/** Text after the first line, such as a compiler's, keeps its layout. */
export function Notice({ tone = "info", children }: NoticeProps) {
  const [first, rest] = typeof children === "string" ? children.split(/\n(.*)/s) : [];
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : "note"}>
      {rest ? first : children}
      {rest && <pre>{rest}</pre>}
    </div>
  );
}

/** Stands where there is nothing to show yet, and says what to do next. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** In place of something that is on its way. It fades in, so that a short wait shows nothing. */
export function Loading({ children }: { children: ComponentChildren }) {
  return (
    <div class="empty loading" role="status">
      <progress aria-label="Loading" />
      <p class="muted">{children}</p>
    </div>
  );
}
