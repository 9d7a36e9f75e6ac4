import { Square, SquareCheck } from "lucide-react";
import { memo, type ReactNode } from "react";
import { ErrorBoundary } from "react-error-boundary";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { backend } from "../../../api";
import { report } from "../../../state/toasts";
import { splitBlocks } from "./blocks";
import { CodeBlock } from "./CodeBlock";

/** Beyond this a single paragraph would hold up the parser, and is shown as it is. */
const LONGEST_PARSED = 50_000;

/** Web and email links open outside the app. Any other address is only text. */
function Link({ href = "", children }: { href?: string; children?: ReactNode }) {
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

const COMPONENTS: Components = {
  a: Link,
  // Loading an image would tell its server what the model chose to put in the address.
  img: ({ src, alt }) => <Link href={src}>Image: {alt || src}</Link>,
  input: ({ checked }) => {
    const Box = checked ? SquareCheck : Square;
    return (
      <Box role="img" aria-label={checked ? "Done" : "To do"} className="mr-0.5 mb-0.5 inline size-3.5 text-faint" />
    );
  },
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto rounded-lg border">
      <table>{children}</table>
    </div>
  ),
  pre: ({ node }) => {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    const language = String(code.properties.className ?? "").replace("language-", "");
    return <CodeBlock text={text.replace(/\n$/, "")} language={language} closed />;
  },
};

const PLUGINS = [remarkGfm];

const Prose = memo(({ text }: { text: string }) => {
  const plain = <p className="whitespace-pre-wrap">{text}</p>;
  if (text.length > LONGEST_PARSED) return plain;
  return (
    // Nesting that is deep enough overflows the parser's stack.
    <ErrorBoundary fallback={plain}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </ErrorBoundary>
  );
});

/** GitHub-flavoured Markdown. HTML in it is shown as text. */
export const Markdown = memo(({ text }: { text: string }) => (
  <div className="prose">
    {splitBlocks(text).map((block, index) => {
      return block.kind === "code" ? <CodeBlock key={index} {...block} /> : <Prose key={index} text={block.text} />;
    })}
  </div>
));
