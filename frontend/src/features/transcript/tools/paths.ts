import { shortPath } from "../../../state/boot";
import { currentSession } from "../../../state/sessions";

export const projectPath = (path: string) => shortPath(path, currentSession()?.folder);
