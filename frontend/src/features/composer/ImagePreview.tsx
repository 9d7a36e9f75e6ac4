import { closeDialog } from "../../state/view";
import { Dialog } from "../../ui/Dialog";

export function ImagePreview({ title, url }: { title: string; url: string }) {
  return (
    <Dialog wide title={title} onClose={closeDialog}>
      <img src={url} alt={title} className="min-h-0 object-scale-down p-3" />
    </Dialog>
  );
}
