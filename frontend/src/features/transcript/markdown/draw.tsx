import { Square, SquareCheck } from "lucide-react";
import type { Token } from "markdown-it";
import { type CSSProperties, createElement, Fragment, type ReactNode } from "react";
import { backend } from "../../../api";
import { report } from "../../../state/toasts";
import { CodeBlock } from "./CodeBlock";

/** Web and email links open outside the app. Any other address is only text. */
function Link({ href, children }: { href: string; children?: ReactNode }) {
  if (!/^(https?|mailto):/i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a
      href={href}
      title={href}
      draggable={false}
      // The web view's own ways of opening a link would replace the app with the page.
      onContextMenu={(event) => event.preventDefault()}
      onAuxClick={(event) => event.preventDefault()}
      onClick={(event) => {
        event.preventDefault();
        backend.OpenLink(href).catch(report);
      }}
    >
      {children}
    </a>
  );
}

const attribute = (token: Token, name: string) => String(token.attrGet(name) ?? "");

const TASK = /^\[[ xX]\] /;

/** The box of a task, if the token at this place opens a list item that is one. */
function taskBox(tokens: Token[], at: number) {
  if (tokens[at]?.type !== "list_item_open" || tokens[at + 1]?.type !== "paragraph_open") return undefined;
  return TASK.exec(tokens[at + 2]?.children?.[0]?.content ?? "")?.[0];
}

function drawTask(box: string, [first, ...rest]: Token[]) {
  const done = box !== "[ ] ";
  const Box = done ? SquareCheck : Square;
  return (
    <>
      <Box role="img" aria-label={done ? "Done" : "To do"} className="me-0.5 mb-0.5 inline size-3.5 text-faint" />{" "}
      {first?.content.slice(box.length)}
      {draw(rest)}
    </>
  );
}

function drawLeaf(token: Token): ReactNode {
  switch (token.type) {
    case "inline":
      return draw(token.children ?? []);
    case "softbreak":
      return "\n";
    case "hardbreak":
    case "hr":
      return createElement(token.tag);
    case "code_inline":
      return <code dir="ltr">{token.content}</code>;
    case "html_block":
      return <p className="whitespace-pre-wrap">{token.content.trimEnd()}</p>;
    case "footnote_mark":
      return <sup>{token.content}</sup>;
    case "fence":
    case "code_block":
      return (
        <CodeBlock text={token.content.replace(/\n$/, "")} language={token.info.trim().split(/\s/)[0] ?? ""} closed />
      );
    case "image":
      // Loading an image would tell its server what the model chose to put in the address.
      return <Link href={attribute(token, "src")}>Image: {token.content || attribute(token, "src")}</Link>;
    default:
      return token.content;
  }
}

const ALIGNMENTS: Record<string, CSSProperties> = {
  "text-align:left": { textAlign: "left" },
  "text-align:center": { textAlign: "center" },
  "text-align:right": { textAlign: "right" },
};

const group = (children: ReactNode[]) => createElement(Fragment, null, ...children);

function drawElement(open: Token, children: ReactNode[], task: boolean): ReactNode {
  // The paragraphs of a tight list are hidden.
  if (open.hidden) return group(children);
  if (open.tag === "a") return <Link href={attribute(open, "href")}>{group(children)}</Link>;
  // Each outermost block runs in the direction of its own text.
  const dir = open.block && open.level === 0 ? "auto" : undefined;
  if (open.tag === "table") {
    return (
      <div dir={dir} tabIndex={0} className="overflow-x-auto rounded-lg border">
        <table>{group(children)}</table>
      </div>
    );
  }
  const props = {
    dir,
    start: open.attrGet("start") ?? undefined,
    style: ALIGNMENTS[attribute(open, "style")],
    className: task ? "task-list-item" : undefined,
  };
  return createElement(open.tag === "s" ? "del" : open.tag, props, ...children);
}

/** Turns the parser's flat list of tokens into elements. */
export function draw(tokens: Token[]): ReactNode {
  const open: { token: Token; siblings: ReactNode[]; task: boolean }[] = [];
  let children: ReactNode[] = [];
  for (const [at, token] of tokens.entries()) {
    const closed = token.nesting < 0 ? open.pop() : undefined;
    if (closed) {
      closed.siblings.push(drawElement(closed.token, children, closed.task));
      children = closed.siblings;
    } else if (token.nesting > 0) {
      open.push({ token, siblings: children, task: Boolean(taskBox(tokens, at)) });
      children = [];
    } else {
      const box = taskBox(tokens, at - 2);
      children.push(box ? drawTask(box, token.children ?? []) : drawLeaf(token));
    }
  }
  return group(children);
}
