import { Gauge, Shield } from "lucide-react";
import type { chat } from "../../api";
import { Picker } from "../../ui/Menu";

interface Props {
  catalog: chat.Catalog;
  choices: chat.Choices;
  onChange: (choices: chat.Choices) => void;
  tone?: "quiet" | "plain";
  refocus?: () => void;
}

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** Where the engine does not say what its default is, "leave it to the engine" is a choice of its own. */
const orDefault = (options: chat.Option[], known: string, label: string) =>
  known ? options : [{ value: "", label, description: "" }, ...options];

export function ChoicePickers({ catalog, choices, onChange, ...look }: Props) {
  const { defaults } = catalog;
  const [models, modes] = [catalog.models ?? [], catalog.modes ?? []];
  const modelOf = (choice: string) =>
    models.find(({ value }) => value === choice) ?? models.find(({ id }) => id && id === choice);
  const chosenModel = choices.model || defaults.model;
  const model = modelOf(chosenModel);
  const efforts = (model?.efforts ?? []).map((value) => ({ value, label: capitalised(value), description: "" }));
  const change = (part: Partial<chat.Choices>) =>
    onChange({ model: choices.model, effort: choices.effort, permissionMode: choices.permissionMode, ...part });
  return (
    <>
      {models.length > 0 && (
        <Picker
          {...look}
          label="Model"
          value={model?.value ?? chosenModel}
          options={orDefault(models, defaults.model, "Default model")}
          onChange={(model) =>
            change({ model, effort: modelOf(model)?.efforts?.includes(choices.effort) ? choices.effort : "" })
          }
        />
      )}
      {efforts.length > 0 && (
        <Picker
          {...look}
          label="Effort"
          icon={Gauge}
          value={choices.effort || defaults.effort}
          options={orDefault(efforts, defaults.effort, "Default")}
          onChange={(effort) => change({ effort })}
        />
      )}
      {modes.length > 0 && (
        <Picker
          {...look}
          label="Permission mode"
          icon={Shield}
          value={choices.permissionMode || defaults.permissionMode}
          options={orDefault(modes, defaults.permissionMode, "Default")}
          onChange={(permissionMode) => change({ permissionMode })}
        />
      )}
    </>
  );
}
