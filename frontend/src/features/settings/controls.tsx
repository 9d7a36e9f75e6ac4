import { type ReactNode, useEffect, useRef, useState } from "react";
import { type chat, failureOf } from "../../api";
import { updateSettings, useSettings } from "../../state/settings";
import { report, toast } from "../../state/toasts";
import { Input, Problem, Switch } from "../../ui/Field";
import { parseDollars, writeDollars } from "./money";
import type { Setting } from "./sections";

interface Props {
  setting: Setting;
}

function Row({ setting, problem, children }: Props & { problem?: string; children: ReactNode }) {
  return (
    <div className="space-y-1.5">
      <div className="flex flex-wrap items-center justify-between gap-x-8 gap-y-2">
        <div className="min-w-56 flex-1 text-sm">
          <label htmlFor={setting.id} className="font-medium">
            {setting.label}
          </label>
          <p id={`${setting.id}-description`} className="text-muted">
            {setting.description}
          </p>
        </div>
        {children}
      </div>
      <Problem>{problem}</Problem>
    </div>
  );
}

export function Toggle({ setting }: Props) {
  const { id } = setting;
  const on = useSettings((settings) => settings[id as keyof chat.Settings] === true);
  return (
    <Row setting={setting}>
      <Switch
        id={id}
        aria-describedby={`${id}-description`}
        checked={on}
        onChange={(on) => updateSettings({ [id]: on }).catch(report)}
      />
    </Row>
  );
}

interface TextProps extends Props {
  value: string;
  /** Turns what was typed into a change, or throws the reason why not. */
  parse: (typed: string) => Partial<chat.Settings>;
  prefix?: string;
  className: string;
}

/** Saved on Enter and on leaving, never key by key: on the way to 0.50, a cap of 0 would be no cap. Escape cancels. */
function Text({ setting, value, parse, prefix, className }: TextProps) {
  const [typed, setTyped] = useState<string>();
  const [problem, setProblem] = useState("");
  const escaped = useRef(false);
  useEffect(() => {
    // This hears the key before the dialog does, which closes on it.
    const noteEscape = ({ key }: KeyboardEvent) => {
      escaped.current = key === "Escape";
    };
    window.addEventListener("keydown", noteEscape, { capture: true });
    return () => window.removeEventListener("keydown", noteEscape, { capture: true });
  }, []);
  const save = async () => {
    if (typed !== undefined && !escaped.current) await updateSettings(parse(typed));
  };
  const commit = () =>
    save().then(
      () => setTyped((now) => (now === typed ? undefined : now)),
      (error) => setProblem(failureOf(error).message),
    );

  // Closing the dialog removes the field without a blur.
  const saveOnClose = useRef(save);
  useEffect(() => {
    saveOnClose.current = problem ? async () => {} : save;
  });
  useEffect(() => {
    const warn = (error: unknown) =>
      toast(`${setting.label} was not changed. ${failureOf(error).message}`, { tone: "error", cause: setting.id });
    return () => {
      saveOnClose.current().catch(warn);
    };
  }, [setting]);

  return (
    <Row setting={setting} problem={problem}>
      <span className="flex max-w-full items-center gap-1.5 text-sm text-faint">
        {prefix}
        <Input
          id={setting.id}
          aria-describedby={`${setting.id}-description`}
          aria-invalid={Boolean(problem)}
          className={`text-ink ${className}`}
          value={typed ?? value}
          onFocus={(event) => event.target.select()}
          onChange={(event) => {
            setTyped(event.target.value);
            setProblem("");
          }}
          onBlur={commit}
          onKeyDown={(event) => event.key === "Enter" && commit()}
        />
      </span>
    </Row>
  );
}

export function CostCap({ setting }: Props) {
  const usd = useSettings((settings) => settings.asideCostCapUsd);
  return (
    <Text
      setting={setting}
      prefix="$"
      className="w-24 tabular-nums"
      value={writeDollars(usd)}
      parse={(typed) => ({ asideCostCapUsd: parseDollars(typed) })}
    />
  );
}

export function CrashReportAddress({ setting }: Props) {
  const dsn = useSettings((settings) => settings.crashReportsDsn);
  return <Text setting={setting} className="w-64" value={dsn} parse={(typed) => ({ crashReportsDsn: typed.trim() })} />;
}
