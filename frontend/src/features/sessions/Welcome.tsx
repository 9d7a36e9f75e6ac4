import { FolderOpen, Import } from "lucide-react";
import { useCatalog } from "../../state/reading";
import { rules } from "../../state/rules";
import { openFolder } from "../../state/sessions";
import { Button } from "../../ui/Button";
import { Logo, Placard } from "../../ui/marks";
import { openImport } from "../imports/actions";
import { SetupNotice } from "./SetupNotice";
import { TopBar } from "./TopBar";

export function Welcome() {
  const { problem, recheck } = useCatalog(rules().defaultProvider, "");
  return (
    <>
      <h1 className="sr-only">Asides</h1>
      <div className="md:hidden">
        <TopBar>{null}</TopBar>
      </div>
      <Placard mark={<Logo className="size-12" />} title="Welcome to Asides">
        <p className="text-balance">
          Work with a coding agent in any folder. Ask it side questions as you go: you see the price first, and the main
          conversation never hears of them.
        </p>
        <div className="my-3 flex flex-wrap justify-center gap-2 text-ink">
          <Button tone="primary" icon={FolderOpen} onClick={openFolder}>
            Open a folder
          </Button>
          <Button icon={Import} onClick={openImport}>
            Import sessions
          </Button>
        </div>
        {problem && <SetupNotice problem={problem} recheck={recheck} />}
      </Placard>
    </>
  );
}
