import { FileText, X } from "lucide-react";
import { attachmentUrl, type chat } from "../../api";
import { openDialog } from "../../state/view";
import { IconButton } from "../../ui/Button";
import { bytes } from "../../ui/format";
import { Spinner } from "../../ui/marks";

const CHIP = "flex h-12 max-w-60 items-center gap-2 rounded-lg border bg-raised px-1.5 text-xs";

interface Props {
  attachments?: chat.Attachment[];
  /** More are on their way. */
  pending?: boolean;
  onRemove?: (attachment: chat.Attachment) => void;
}

export function Attachments({ attachments, pending, onRemove }: Props) {
  if (!attachments?.length && !pending) return null;
  return (
    <ul aria-label="Attachments" className="flex flex-wrap gap-1.5">
      {attachments?.map((attachment) => (
        <li key={attachment.id} className={CHIP}>
          <Thumbnail attachment={attachment} />
          <span className="min-w-0 pr-1.5">
            <span className="block truncate font-medium">{attachment.name}</span>
            <span className="text-faint">{bytes(attachment.size)}</span>
          </span>
          {onRemove && (
            <IconButton small label={`Remove ${attachment.name}`} icon={X} onClick={() => onRemove(attachment)} />
          )}
        </li>
      ))}
      {pending && (
        <li className={`${CHIP} px-3 text-faint`}>
          <Spinner /> Attaching…
        </li>
      )}
    </ul>
  );
}

function Thumbnail({ attachment }: { attachment: chat.Attachment }) {
  if (!attachment.mediaType.startsWith("image/")) return <FileText className="ml-1.5 size-5 text-faint" />;
  const url = attachmentUrl(attachment);
  return (
    <button
      type="button"
      className="shrink-0 rounded"
      onClick={() => openDialog({ name: "image", title: attachment.name, url })}
    >
      <img src={url} alt={attachment.name} decoding="async" draggable={false} className="size-9 rounded object-cover" />
    </button>
  );
}
